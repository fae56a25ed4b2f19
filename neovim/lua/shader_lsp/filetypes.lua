-- The shader file types that Neovim lacks, or gives to other languages.
local M = {}

local LINES_READ = 200
local VERSION = '^%s*#%s*version%s+%d'
local MAIN = '%f[%w]void%s+main%s*%('
local SECTIONS = { '^%s*#%s*shader%s+%a+%s*$', '^%s*#%s*type%s+%a+%s*$' }
local STAGE = '^%s*#%s*pragma%s+stage%s'
local SHADERLAB = '^%s*[Ss]hader%s*"'
local EFFECT = { '^%s*#%s*include', '^%s*#%s*define', '^%s*technique', '^%s*sampler', '^%s*uniform%s', '%f[%w]float[234]' }

--- Gives the file type if a line matches one of its patterns, and otherwise leaves the file to Neovim.
local function by_code(patterns_by_type)
  return function(_, buffer)
    for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, LINES_READ, false) or {}) do
      for filetype, patterns in pairs(patterns_by_type) do
        for _, pattern in ipairs(patterns) do
          if line:find(pattern) then
            return filetype
          end
        end
      end
    end
  end
end

function M.add()
  local extension, pattern = { mesh = 'glsl', gsh = 'glsl', gdshaderinc = 'gdshader', wesl = 'wgsl' }, {}
  for _, each in ipairs({ 'hlsl', 'hlsli', 'fxh', 'compute', 'usf', 'ush', 'cginc' }) do
    extension[each] = 'hlsl'
  end
  for _, each in ipairs({ 'gs', 'tcs', 'tes', 'cs' }) do
    pattern['.*%.' .. each] = by_code({ glsl = { VERSION } })
  end
  for _, each in ipairs({ 'vs', 'fs', 'vsh', 'fsh', 'task' }) do
    pattern['.*%.' .. each] = by_code({ glsl = { VERSION, MAIN } })
  end
  pattern['.*%.fx'] = by_code({ hlsl = EFFECT })
  pattern['.*%.shader'] = by_code({ shaderlab = { SHADERLAB }, glsl = SECTIONS })
  pattern['.*%.slang'] = by_code({ glsl = { VERSION, STAGE } }) -- libretro's, and not the Slang language
  pattern['.*/shaders/.*%.csh'] = 'glsl' -- a Minecraft pack's compute shader, and not a C shell script
  vim.filetype.add({ extension = extension, pattern = pattern })
end

return M
