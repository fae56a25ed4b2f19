if vim.g.loaded_shader_lsp then
  return
end
vim.g.loaded_shader_lsp = true

require('shader_lsp.filetypes').add()
require('shader_lsp.included').watch()

--- A command of one of our modules, which has `run` and `candidates`.
local function command(name, module, nargs, description)
  vim.api.nvim_create_user_command(name, function(call)
    require(module).run(call)
  end, {
    nargs = nargs,
    desc = description,
    complete = function(typed)
      return vim.tbl_filter(function(candidate)
        return vim.startswith(candidate, typed)
      end, require(module).candidates())
    end,
  })
end

command('ShaderView', 'shader_lsp.view', '?', 'Show a view of this shader in a split')
command('ShaderHostCode', 'shader_lsp.host_code', '*', 'Show a block as a declaration for the host program')
vim.api.nvim_create_user_command('ShaderCheck', function(call)
  require('shader_lsp.check').run(call)
end, { bang = true, desc = 'Check the project into the quickfix list; with !, inactive branches too' })
command('ShaderContext', 'shader_lsp.context', '*', "Show or change this shader's language, stage and target")
