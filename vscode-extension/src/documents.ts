// Which documents are shaders.

import * as vscode from "vscode";

// Views are left out by their scheme: a preprocessed shader has a shader's language, but is not one to check.
export const SHADERS = ["glsl", "hlsl", "wgsl", "gdshader"].flatMap((language) =>
  ["file", "untitled"].map((scheme) => ({ language, scheme })),
);

const SHARED_EXTENSION = /\.(vs|fs|gs|tcs|tes|cs)$/i;
const VERSION_LINE = /^[ \t]*#[ \t]*version[ \t]+\d/m;
const HEADER_EXTENSION = /\.(h|hh|hpp|hxx|cuh|inc|inl)$/i;
const SHADER_FILES = "**/*.{glsl,vert,frag,comp,geom,tesc,tese,mesh,rgen,rchit,vsh,fsh,hlsl,fx,usf,compute}";
/** Looked for once: a C++ project without shaders opens many headers. */
let workspaceShaders: Thenable<vscode.Uri[]> | undefined;

/** The editor's id for one of the server's languages. */
export function editorLanguage(language: string): string {
  return language === "godot" ? "gdshader" : language;
}

export function isShader(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SHADERS, document) > 0;
}

/** The open documents that a shader includes, though they have another language, such as C++. */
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

/** The column in which a document is showing, so that a jump to it opens no second copy. */
export function columnOf(uri: vscode.Uri): vscode.ViewColumn | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString())
    ?.viewColumn;
}

export function onEachDocument(listener: (document: vscode.TextDocument) => void): vscode.Disposable {
  vscode.workspace.textDocuments.forEach(listener);
  return vscode.workspace.onDidOpenTextDocument(listener);
}

/** C# and F# share extensions with GLSL; a `#version` line settles it. Once only, so that the user can disagree. */
export function claimSharedExtensions(): vscode.Disposable {
  const claimed = new Set<string>();
  return onEachDocument((document) => {
    const key = document.uri.toString();
    if (SHARED_EXTENSION.test(document.uri.path) && !claimed.has(key) && VERSION_LINE.test(document.getText())) {
      claimed.add(key);
      void vscode.languages.setTextDocumentLanguage(document, "glsl");
    }
  });
}
