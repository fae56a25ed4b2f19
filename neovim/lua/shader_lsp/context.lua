-- :ShaderContext: says how a shader is checked and why, and takes choices such as `stage=vert` or `define=HDR`.
local server = require('shader_lsp.server')

local M = {}

local COMMAND = 'shaderLsp.context'
local KEYS = { 'language', 'stage', 'target', 'entry', 'includer', 'variant' }
local VALUES = {
  language = 'auto glsl hlsl wgsl godot',
  stage = 'auto vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall',
  target = 'auto opengl vulkan d3d webgpu',
  entry = 'auto',
  includer = 'auto none',
  variant = 'auto',
}
local MACRO_KEYS = { 'define', 'undefine' }
local PATIENCE_MS = 1000

local function short_name(uri)
  return vim.fn.fnamemodify(vim.uri_to_fname(uri), ':.')
end

local function report(failure, context)
  if failure then
    return server.complain(failure)
  end
  local lines = {}
  for _, key in ipairs(vim.iter({ 'program', KEYS, 'checked' }):flatten():totable()) do
    local value = context[key]
    if type(value) == 'string' then
      local reason = context.chosen[key] and 'you chose it' or context.reasons[key]
      value = key == 'includer' and short_name(value) or value
      table.insert(lines, ('%s: %s%s'):format(key, value, reason and (' (%s)'):format(reason) or ''))
    end
  end
  for name, value in vim.spairs(context.chosen.defines or {}) do
    table.insert(lines, ('define: %s=%s (you chose it)'):format(name, value))
  end
  for _, name in ipairs(context.chosen.undefines or {}) do
    table.insert(lines, ('undefine: %s (you chose it)'):format(name))
  end
  for _, guess in ipairs(context.guessedIncludes or {}) do
    table.insert(lines, ('guessed include: %s is %s'):format(guess.name, short_name(guess.path)))
  end
  vim.notify(table.concat(lines, '\n'))
end

--- The targets, entry points, variants and macros are this shader's own, if the server answers in time.
function M.candidates()
  local context
  server.ask(vim.api.nvim_get_current_buf(), COMMAND, { macros = true }, function(_, answer)
    context = answer or {}
  end)
  vim.wait(PATIENCE_MS, function()
    return context ~= nil
  end)
  context = context or {}
  local own = { target = context.targets, entry = context.entries, variant = context.variants }
  local candidates = {}
  for _, key in ipairs(KEYS) do
    for _, value in ipairs(own[key] and { 'auto', unpack(own[key]) } or vim.split(VALUES[key], ' ')) do
      table.insert(candidates, key .. '=' .. value)
    end
  end
  for _, key in ipairs(MACRO_KEYS) do
    for _, name in ipairs({ 'auto', unpack(context.macros or {}) }) do
      table.insert(candidates, key .. '=' .. name)
    end
  end
  return candidates
end

--- `define=auto` drops every chosen define, and `define=HDR=auto` that of one macro.
local function choose_macro(chosen, key, text)
  local name, value = text:match('^([^=]*)=?(.*)$')
  if name == 'auto' then
    chosen[key .. 's'] = nil
    return
  end
  chosen.defines = chosen.defines or {}
  chosen.defines[name] = nil
  chosen.undefines = vim.tbl_filter(function(each)
    return each ~= name
  end, chosen.undefines or {})
  if value ~= 'auto' and key == 'define' then
    chosen.defines[name] = text:find('=') and value or '1'
  elseif value ~= 'auto' then
    table.insert(chosen.undefines, name)
  end
end

function M.run(call)
  local buffer, changes, macros = vim.api.nvim_get_current_buf(), {}, {}
  for _, argument in ipairs(call.fargs) do
    local key, value = argument:match('^(%a+)=(.+)$')
    if vim.list_contains(MACRO_KEYS, key) then
      table.insert(macros, { key, value })
    elseif VALUES[key] then
      local is_file = key == 'includer' and value ~= 'auto' and value ~= 'none'
      changes[key] = is_file and vim.uri_from_fname(vim.fn.fnamemodify(value, ':p')) or value
    else
      local keys = vim.iter({ KEYS, MACRO_KEYS }):flatten():join(', ')
      return server.complain(("'%s' is not KEY=VALUE with one of %s"):format(argument, keys))
    end
  end
  server.ask(buffer, COMMAND, {}, function(failure, context)
    if failure or #call.fargs == 0 then
      return report(failure, context)
    end
    local chosen = vim.tbl_extend('force', context.chosen, changes)
    for _, macro in ipairs(macros) do
      choose_macro(chosen, unpack(macro))
    end
    server.ask(buffer, COMMAND, { choose = chosen }, report)
  end)
end

return M
