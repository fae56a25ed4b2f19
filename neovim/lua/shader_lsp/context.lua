-- :ShaderContext: says how a shader is checked and why, and takes choices such as `stage=vert` or `stage=auto`.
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
  for _, guess in ipairs(context.guessedIncludes or {}) do
    table.insert(lines, ('guessed include: %s is %s'):format(guess.name, short_name(guess.path)))
  end
  vim.notify(table.concat(lines, '\n'))
end

--- The targets, entry points and variants are this shader's own, if the server answers in time.
function M.candidates()
  local context
  server.ask(vim.api.nvim_get_current_buf(), COMMAND, {}, function(_, answer)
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
  return candidates
end

function M.run(call)
  local buffer, changes = vim.api.nvim_get_current_buf(), {}
  for _, argument in ipairs(call.fargs) do
    local key, value = argument:match('^(%a+)=(.+)$')
    if not VALUES[key] then
      return server.complain(("'%s' is not KEY=VALUE with one of %s"):format(argument, table.concat(KEYS, ', ')))
    end
    local is_file = key == 'includer' and value ~= 'auto' and value ~= 'none'
    changes[key] = is_file and vim.uri_from_fname(vim.fn.fnamemodify(value, ':p')) or value
  end
  server.ask(buffer, COMMAND, {}, function(failure, context)
    if failure or not next(changes) then
      return report(failure, context)
    end
    server.ask(buffer, COMMAND, { choose = vim.tbl_extend('force', context.chosen, changes) }, report)
  end)
end

return M
