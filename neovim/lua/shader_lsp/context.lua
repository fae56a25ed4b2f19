-- :ShaderContext: says how a shader is checked and why, and takes choices such as `stage=vert` or `stage=auto`.
local server = require('shader_lsp.server')

local M = {}

local COMMAND = 'shaderLsp.context'
local KEYS = { 'language', 'stage', 'target', 'includer', 'variant' }
local VALUES = {
  language = 'auto glsl hlsl wgsl',
  stage = 'auto vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall',
  target = 'auto opengl vulkan d3d webgpu',
  includer = 'auto none',
  variant = 'auto',
}

local function report(failure, context)
  if failure then
    return server.complain(failure)
  end
  local lines = {}
  for _, key in ipairs(KEYS) do
    local value = context[key]
    if type(value) == 'string' then
      local reason = context.chosen[key] and 'you chose it' or context.reasons[key]
      value = key == 'includer' and vim.fn.fnamemodify(vim.uri_to_fname(value), ':.') or value
      table.insert(lines, ('%s: %s%s'):format(key, value, reason and (' (%s)'):format(reason) or ''))
    end
  end
  vim.notify(table.concat(lines, '\n'))
end

function M.candidates()
  local candidates = {}
  for _, key in ipairs(KEYS) do
    for value in VALUES[key]:gmatch('%S+') do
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
