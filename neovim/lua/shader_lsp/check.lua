-- :ShaderCheck: checks the whole project, and puts what is found in the quickfix list.
local server = require('shader_lsp.server')

local M = {}

function M.run(call)
  local client = vim.lsp.get_clients({ bufnr = 0, name = server.NAME })[1]
    or vim.lsp.get_clients({ name = server.NAME })[1]
  if not client then
    return server.complain('the server is not running; open a shader first')
  end
  local command = { command = 'shaderLsp.checkWorkspace', arguments = { { allBranches = call.bang } } }
  client:request('workspace/executeCommand', command, function(failure, counts)
    if failure then
      return server.complain(failure.message)
    end
    local found = vim.diagnostic.get(nil, {
      namespace = vim.lsp.diagnostic.get_namespace(client.id),
      severity = { min = vim.diagnostic.severity.WARN },
    })
    vim.fn.setqflist({}, ' ', { title = 'shader-lsp', items = vim.diagnostic.toqflist(found) })
    vim.cmd.cwindow()
    local summary = ('files: %d, errors: %d, warnings: %d'):format(counts.files, counts.errors, counts.warnings)
    vim.notify(('shader-lsp: %s%s'):format(counts.cancelled and 'cancelled; ' or '', summary))
  end)
end

return M
