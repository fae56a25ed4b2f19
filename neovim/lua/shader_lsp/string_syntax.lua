-- Colours the shaders in a host's strings, where Vim's own syntax colours the host.
local M = {}

local TAGS = { glsl = [[\c%(glsl|vert|frag)]], wgsl = [[\cwgsl]], hlsl = [[\chlsl]] }
--- A string is untagged, but has a line that starts so.
local FIRST_LINES = {
  glsl = [[#version +\d|precision +\w+p +\w+;|void +main%(Image)? *\(|%(uniform|varying|attribute|in|out) +%(\w+p +)?%([biu]?vec[234]|mat[234]|float|sampler\w+) +\w+ *[[;,].*]],
  wgsl = [[\@%(vertex|fragment|compute)>|\@%(group|binding) *\(]],
  hlsl = [[cbuffer +\w+|\[numthreads *\(|.{-}: *SV_\w]],
}
--- `\z(...\)` in an opener is `\z1` in its closer.
local JAVASCRIPT = { opener = '`', closer = '`', any_closer = '`', hole = [[\$\{[^}]*\}]], has_tag_functions = true }
local CPP = { opener = [[<R"\z(\w*)\(]], closer = [[\)\z1"]], any_closer = [[\)\w*"]], has_no_escapes = true }
local HOSTS = {
  python = { opener = [[[fFrR]{,2}\z("""|''')]], closer = [[\z1]], any_closer = [["""|''']], hole = [[\{[a-zA-Z_.]+\}]] },
  rust = { opener = [[<r\z(#*)"]], closer = [["\z1]], any_closer = '"', has_no_escapes = true },
  cpp = CPP,
  c = CPP,
}
local LINES_AHEAD = 30

local function add_region(language, host)
  local tag = TAGS[language]
  local signs = ([[%%(//\s*%s>|%s)]]):format(language, FIRST_LINES[language])
  local within = ([[%%(%%(%s)@!.)*]]):format(host.any_closer)
  local starts = {
    ([[%%(/\*\s*%s\s*\*/\s*)@40<=%s]]):format(tag, host.opener),
    ([[%%(language\=%s\s*\n.*)@200<=%s]]):format(tag, host.opener),
    ([[%s%%(%%(%s\n){,%d}\s*%s)@=]]):format(host.opener, within, LINES_AHEAD, signs),
    host.has_tag_functions and ([[%%(<%s)@9<=%s]]):format(tag, host.opener) or nil,
  }
  if host == CPP then
    table.insert(starts, ([[<R"\z(%s)\(]]):format(tag))
  end
  local command = { 'syntax region shaderString_' .. language, 'matchgroup=String keepend' }
  for _, start in ipairs(starts) do
    table.insert(command, 'start=' .. ('~\\v%s~'):format(start))
  end
  table.insert(command, host.has_no_escapes and '' or [[skip=~\\.~]])
  table.insert(command, ('end=~\\v%s~ contains=@shaderString_%s,shaderStringHole'):format(host.closer, language))
  vim.cmd(table.concat(command, ' '))
end

local function include(language)
  local before = vim.b.current_syntax
  vim.b.current_syntax = nil
  vim.cmd(('syntax include @shaderString_%s syntax/%s.vim'):format(language, language))
  vim.b.current_syntax = before
end

--- For the current buffer.
function M.add()
  local host = HOSTS[vim.bo.syntax] or JAVASCRIPT
  for language in vim.spairs(TAGS) do
    include(language)
    add_region(language, host)
  end
  if vim.bo.syntax == 'html' then
    local script = [[start=~<script\>[^<>]*x-shader[^<>]*>~ end=~</script\s*>~ contains=@shaderString_glsl]]
    vim.cmd('syntax region shaderScript matchgroup=htmlTag keepend ' .. script)
  end
  -- Where these hosts' syntax files look for a string.
  for _, cluster in ipairs({ 'typescriptPrimitive', 'afterIdentifier', 'htmlJavaScript' }) do
    vim.cmd(('syntax cluster %s add=shaderString_glsl,shaderString_hlsl,shaderString_wgsl'):format(cluster))
  end
  if host.hole then
    vim.cmd(('syntax match shaderStringHole ~\\v%s~ contained containedin=glsl.*Block,glslDefine'):format(host.hole))
    vim.cmd('highlight default link shaderStringHole Special')
  end
end

return M
