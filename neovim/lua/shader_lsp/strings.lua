-- Tells which buffers of host code may hold shaders in their strings, so that other code never starts the server. The
-- server then decides for each string. vscode-extension/src/shader-signs.ts has the same signs.
local api = vim.api

local M = {}

local C_FAMILY = { 'c', 'cpp' }
M.HOSTS = vim.split('c cpp javascript javascriptreact typescript typescriptreact html vue svelte python rust', ' ')

--- Each is a word that is looked for as it stands, which is quick, and then patterns for a line that has it.
local SIGNS = {
  { '#version', '#version +%d%d%d' },
  { 'gl_', 'gl_Position[%w.]* *=', 'gl_FragColor[%w.]* *=', 'gl_FragData[%w.%[%]]* *=', 'gl_PointSize *=' },
  { 'precision ', 'precision +highp%f[%W]', 'precision +mediump%f[%W]', 'precision +lowp%f[%W]' },
  { 'x-shader', '<script[^<>]*x%-shader' },
  { 'mainImage', 'void +mainImage *%(' },
  { 'var<', 'var<uniform%f[%W]', 'var<storage%f[%W]', 'var<workgroup%f[%W]', 'var<private%f[%W]' },
  { 'SV_', ': *SV_%a' },
  { '[numthreads', '%[numthreads *%(' },
  { 'register', ': *register *%([btsu]%d' },
}
--- In C++ these may as well be GLM.
local OUTSIDE_C = {}

local function add(signs, word, ...)
  table.insert(signs, { word, unpack(vim.tbl_map(function(form)
    return (form:gsub('WORD', word))
  end, { ... })) })
end

local function words(text)
  return text:gmatch('%S+')
end

for tag in words('glsl wgsl hlsl GLSL WGSL HLSL') do
  add(SIGNS, tag, '/%*%s*WORD%s*%*/', 'language=WORD', 'R"WORD%(', '["\'`]%s*//%s*WORD%f[%W]', '[^%w_./`]WORD`')
end
for tag in words('vert` frag`') do
  add(SIGNS, tag, '[^%w_./`]WORD')
end
for stage in words('@vertex @fragment @compute') do
  add(SIGNS, stage, 'WORD%s*$', 'WORD%s+fn%f[%W]', 'WORD%s*@')
end
for attribute in words('@group @binding @location @builtin') do
  add(SIGNS, attribute, 'WORD%([%w_]+%) *[%w@]')
end
for vector in words('vec2 vec3 vec4 mat2 mat3 mat4') do
  add(SIGNS, vector, '[:>] *WORDx?%d?[fiuh]%f[^%w_]', '[:>] *WORDx?%d?<[fiu]32>')
  add(OUTSIDE_C, vector, '%f[%w_][biud]?WORD +[%w_]+ *[(=]', '%( *[biud]?WORD +[%w_]+ *[,)]')
end
for type in words('vec2 vec3 vec4 mat2 mat3 mat4 float sampler') do
  for qualifier in words('uniform varying attribute %f[%w_]in %f[%w_]out \\[nt]in \\[nt]out') do
    local rest = '[biud]?WORD%w* +[%w_]+ *[;%[,]'
    add(SIGNS, type, qualifier .. ' +' .. rest, qualifier .. ' +%a+p +' .. rest)
  end
end

local LONGEST_LINE = 2000 -- patterns are slow on a minified one

local function has_sign(signs, lines)
  local text, holding = table.concat(lines, '\n'), {}
  for _, sign in ipairs(signs) do
    local word = sign[1]
    holding[word] = holding[word]
      or vim.tbl_filter(function(line)
        return line:find(word, 1, true)
      end, text:find(word, 1, true) and lines or {})
    for _, line in ipairs(holding[word]) do
      line = ' ' .. line:sub(1, LONGEST_LINE)
      for index = 2, #sign do
        if line:find(sign[index]) then
          return true
        end
      end
    end
  end
  return false
end

function M.shows_shader(filetype, lines)
  return has_sign(SIGNS, lines) or (not vim.list_contains(C_FAMILY, filetype) and has_sign(OUTSIDE_C, lines))
end

--- Calls `on_found` once, when the buffer shows a shader: now, or after an edit. Of an edit only its lines are read.
function M.watch(buffer, on_found)
  local function shows(first, last)
    local filetype = vim.bo[buffer].filetype
    return vim.list_contains(M.HOSTS, filetype)
      and M.shows_shader(filetype, api.nvim_buf_get_lines(buffer, first, last, false))
  end
  local function look(first, last)
    if shows(first, last) then
      vim.schedule(on_found)
      return true -- which ends the watch
    end
  end
  if not api.nvim_buf_get_name(buffer):find('[.-]min%.[cm]?js$') and not look(0, -1) then
    api.nvim_buf_attach(buffer, false, {
      on_lines = function(_, _, _, first, _, last)
        return look(first, last)
      end,
    })
  end
end

return M
