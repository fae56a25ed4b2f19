// Which documents are shaders.

import * as vscode from "vscode";

// Views are left out by their scheme: a preprocessed shader has a shader's language, but is not one to check.
export const SHADERS = ["glsl", "hlsl", "wgsl", "gdshader", "shaderlab"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

const VERSION_LINE = /^[ \t]*#[ \t]*version[ \t]+\d/m;
/** Extensions that other languages use too, each with what shows that the file is GLSL. */
const GLSL_IF: [RegExp, RegExp][] = [
  [/\.(vs|fs|gs|tcs|tes|cs)$/i, VERSION_LINE],
  [/\.(vs|fs)$/i, /^[ \t]*void\s+main\s*\(/m],
  [/\.shader$/i, /^[ \t]*#[ \t]*(shader|type)[ \t]+(vertex|fragment|pixel|compute)\b/m],
  [/\.slang$/i, /^[ \t]*#[ \t]*(version[ \t]+\d|pragma[ \t]+stage\b)/m],
];
const SHADERLAB = /^\s*Shader\s*"/im;
const HEADER_EXTENSION = /\.(h|hh|hpp|hxx|cuh|inc|inl)$/i;
const SHADER_FILES = "**/*.{glsl,vert,frag,comp,geom,tesc,tese,mesh,rgen,rchit,vsh,fsh,hlsl,fx,usf,compute,shader}";
/** Looked for once: a C++ project without shaders opens many headers. */
let workspaceShaders: Thenable<vscode.Uri[]> | undefined;

/** The editor's id for one of the server's languages. */
export function editorLanguage(language: string): string {
  return language === "godot" ? "gdshader" : language;
}

export function isShader(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SHADERS, document) > 0;
}

/** VS Code calls every `.shader` file ShaderLab, though Quake's and others are not. */
export function needsServer(document: vscode.TextDocument): boolean {
  return isShader(document) && (document.languageId !== "shaderlab" || SHADERLAB.test(document.getText()));
}

/** The open documents in another language that are ours in part: a shader includes them, or they hold one. */
export const includedDocuments = new Set<vscode.TextDocument>();

export function hasShaderCode(document: vscode.TextDocument): boolean {
  return isShader(document) || includedDocuments.has(document);
}

export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
}

export function openShader(uri: vscode.Uri): vscode.TextDocument | undefined {
  const document = openDocument(uri);
  return document && hasShaderCode(document) ? document : undefined;
}

/** Whether a shader may include the document, by its name and by there being a shader in the workspace. */
export async function mayBeShaderHeader({ uri }: vscode.TextDocument): Promise<boolean> {
  if (uri.scheme !== "file" || !HEADER_EXTENSION.test(uri.path)) {
    return false;
  }
  workspaceShaders ??= vscode.workspace.findFiles(SHADER_FILES, "**/node_modules", 1);
  return (await workspaceShaders).length > 0;
}

export function fileName(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf("/") + 1);
}

export function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
}

/** The column in which a document is showing, so that a jump to it opens no second copy. */
export function columnOf(uri: vscode.Uri): vscode.ViewColumn | undefined {
  return editorOf(uri)?.viewColumn;
}

export function onEachDocument(listener: (document: vscode.TextDocument) => void): vscode.Disposable {
  vscode.workspace.textDocuments.forEach(listener);
  return vscode.workspace.onDidOpenTextDocument(listener);
}

/** Once only, so that the user can disagree. */
export function claimSharedExtensions(): vscode.Disposable {
  const claimed = new Set<string>();
  return onEachDocument((document) => {
    const key = document.uri.toString();
    const shows = ([name, code]: [RegExp, RegExp]) => name.test(document.uri.path) && code.test(document.getText());
    if (!claimed.has(key) && GLSL_IF.some(shows)) {
      claimed.add(key);
      void vscode.languages.setTextDocumentLanguage(document, "glsl");
    }
  });
}
