vim.cmd.runtime('plugin/shader_lsp.lua') -- in case the folder joined the runtime path after start-up

---@type vim.lsp.Config
return {
  cmd = { require('shader_lsp.server').program(), '--stdio' },
  filetypes = { 'glsl', 'hlsl', 'wgsl', 'gdshader', 'shaderlab' },
  root_markers = { 'shader-lsp.toml', '.git' },
  init_options = { ownViews = true, includedFiles = true, tokensInStrings = true },
  handlers = { ['shaderLsp/includedFiles'] = require('shader_lsp.included').on_list },
  commands = {
    -- The server's own would open a temporary file.
    ['shaderLsp.showHostCode'] = function(command, context)
      require('shader_lsp.host_code').open(context.bufnr, command.arguments[1])
    end,
  },
}
