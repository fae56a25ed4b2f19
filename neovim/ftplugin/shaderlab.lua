vim.cmd.runtime('ftplugin/hlsl.lua')
