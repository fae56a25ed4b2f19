// Tells by single lines whether host code may hold a shader, so that other code never starts the server. The server
// then decides for each string. neovim/lua/shader_lsp/strings.lua has the same signs.

const TAG = "(?:glsl|wgsl|hlsl|GLSL|WGSL|HLSL)";
const VECTOR = "(?:[biud]?vec[234]|mat[234])";
/** After an escaped line break, a word does not start at a boundary. */
const START = String.raw`(?:\b|\\[nt])`;

const IN_ANY_HOST = [
  String.raw`/\*\s*${TAG}\s*\*/|language=${TAG}|R"${TAG}\(|["'\x60]\s*//\s*${TAG}\b`,
  String.raw`(?<![\w./\x60])(?:${TAG}|vert|frag)\x60`,
  String.raw`<script\b[^<>]*x-shader`,
  String.raw`#version +\d{3}\b`,
  String.raw`gl_(?:Position|FragColor|FragData|PointSize)[\w.[\]]* *=`,
  String.raw`precision +(?:high|medium|low)p\b`,
  String.raw`${START}(?:uniform|varying|attribute|in|out) +(?:\w+p +)?(?:${VECTOR}|float|sampler\w+) +\w+ *[;[,]`,
  String.raw`void +mainImage *\(`,
  String.raw`@(?:vertex|fragment|compute)\s*(?:$|fn\b|@)|@(?:group|binding|location|builtin)\(\w+\) *[\w@]`,
  String.raw`\bvar<(?:uniform|storage|workgroup|private)\b|(?::|->) *(?:vec[234]|mat[234]x[234])(?:[fiuh]\b|<[fiu]32>)`,
  String.raw`: *SV_[A-Za-z]|\[numthreads *\(|: *register *\([btsu]\d`,
];
/** In C++ this may as well be GLM. */
const OUTSIDE_C = String.raw`\b${VECTOR} +\w+ *[(=]|\( *${VECTOR} +\w+ *[,)]`;

const SIGNS = new RegExp(IN_ANY_HOST.join("|"), "m");
const MORE_SIGNS = new RegExp([...IN_ANY_HOST, OUTSIDE_C].join("|"), "m");
const C_FAMILY = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl)$/i;
const OTHER_HOSTS = /(?<![.-]min)\.([cm]?[jt]s|[jt]sx|html?|vue|svelte|pyw?|rs)$/i;

export function isHostName(path: string): boolean {
  return C_FAMILY.test(path) || OTHER_HOSTS.test(path);
}

export function showsShader(path: string, text: string): boolean {
  return isHostName(path) && (C_FAMILY.test(path) ? SIGNS : MORE_SIGNS).test(text);
}
