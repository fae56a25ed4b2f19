local cases = {}

local function equal(found, wanted)
  assert(vim.deep_equal(found, wanted), ('expected %s, found %s'):format(vim.inspect(wanted), vim.inspect(found)))
end

cases['a diagnostic underlines its word, after accents too'] = function(editor)
  editor.open('mistakes.frag')
  editor.expect(editor.diagnostics, '10 [normalise] undeclared-name')
  editor.keys('10GI/* é😀 */ <Esc>O<Esc>')
  editor.expect(editor.diagnostics, '11 [normalise] undeclared-name')
end

cases['a Godot shader and its include are checked and coloured'] = function(editor)
  editor.write('project.godot', 'config_version=5')
  editor.write('glow.gdshaderinc', 'uniform vec4 glow : hint_color;')
  editor.write('a.gdshader', 'shader_type spatial;\n#include "res://glow.gdshaderinc"\nvoid fragment() { ALPHA = glow.b; }')
  editor.open('a.gdshader')
  editor.keys('/ALPHA<CR>K')
  editor.expect(editor.hover, 'inout float ALPHA', 'The opacity')
  editor.open('glow.gdshaderinc')
  editor.expect(editor.diagnostics, '1 [hint_color] godot3-name')
  equal(editor.lua('return vim.fn.synID(1, 1, true) > 0 and vim.bo.syntax'), 'gdshader')
end

cases['K shows the layout of a member and of a block'] = function(editor)
  editor.open('lighting.frag')
  editor.keys('/ambient<CR>K')
  editor.expect(editor.hover, 'offset 64', '12 bytes of padding before it')
  editor.keys('gg/Scene<CR>K')
  editor.expect(editor.hover, '272 bytes', 'cascadeSplits')
end

cases['a view follows edits, even in insert mode'] = function(editor)
  editor.open('lighting.frag')
  editor.keys(':ShaderView layout<CR>')
  editor.expect(editor.window(2), 'Scene: uniform block, std140, 272 bytes')
  editor.keys('18Govec4 added;')
  editor.expect(editor.window(2), '288 bytes', 'added')
  equal(editor.lua('return vim.bo[vim.fn.winbufnr(2)].modifiable'), false)
end

cases['a view follows an edit to an include, and leads into it'] = function(editor)
  editor.open('particles.comp')
  editor.keys(':ShaderView preprocessed<CR>')
  editor.expect(editor.window(2), 'float age;')
  equal(editor.lua('return #vim.lsp.get_clients({ bufnr = vim.fn.winbufnr(2) })'), 0)
  editor.keys('<C-w>l/float age<CR><CR>')
  editor.expect(editor.cursor, 'particle.glsl:5;')
  editor.keys('ofloat mass;<Esc>')
  editor.expect(editor.window(3), 'float mass;')
end

cases['the cursor in either pane marks the lines of the other'] = function(editor)
  editor.write('a b é+.frag', '#version 450\nout vec4 color;\nvoid main() {\n  color = vec4(7.0);\n  discard;\n}')
  editor.open('a b é+.frag')
  editor.keys(':ShaderView tree<CR>4G')
  editor.expect(editor.linked_lines(2), 'move second child to first child', '7.000000')
  editor.keys('<C-w>l/Branch<CR>')
  editor.expect(editor.linked_lines(1), '<discard;>')
  equal(editor.linked_lines(2)(), '<>')
  editor.keys('q')
  editor.expect(editor.linked_lines(1), '<>')
end

cases['the IR, SPIR-V and compiler views are linked to the source'] = function(editor)
  editor.open('lighting.frag')
  editor.keys(':ShaderView compiler<CR>:ShaderView spirv<CR>:ShaderView ir<CR>/smoothstep<CR>')
  editor.expect(editor.linked_lines(2), '= smoothstep ')
  editor.expect(editor.linked_lines(3), 'OpExtInst', 'SmoothStep')
  editor.expect(editor.linked_lines(4), 'ExtInst', 'SmoothStep')
  editor.keys('<C-w>lgg/= smoothstep<CR>')
  editor.expect(editor.linked_lines(1), '<float falloff')
end

cases['the Metal view is linked to the source'] = function(editor)
  editor.open('lighting.frag')
  editor.keys(':ShaderView metal<CR>/smoothstep<CR>')
  editor.expect(editor.linked_lines(2), 'smoothstep(')
end

cases['a view goes on after the server restarts'] = function(editor)
  editor.open('lighting.frag')
  editor.keys(':ShaderView<CR>:ShaderView<CR>')
  editor.expect(editor.window(2), '272 bytes')
  equal(editor.lua('return vim.fn.winnr("$")'), 2)
  editor.lua('vim.lsp.get_clients()[1]:stop(true) vim.wait(60000, function() return #vim.lsp.get_clients() == 0 end)')
  editor.open('lighting.frag')
  editor.keys('18Govec4 added;<Esc>')
  editor.expect(editor.window(2), '288 bytes')
end

cases['a wrong call says what is wrong'] = function(editor)
  editor.keys(':ShaderView tree<CR>:ShaderView trees<CR>:ShaderContext vert<CR>:ShaderContext<CR>')
  editor.expect(editor.notices, 'not a shader', "no view 'trees'", 'KEY=VALUE', 'not attached')
  equal(editor.lua('return vim.fn.getcompletion("ShaderView pre", "cmdline")'), { 'preprocessed' })
end

cases[':ShaderContext changes the stage, and changes it back'] = function(editor)
  editor.write('a.frag', '#version 450\nfloat depth() { return gl_FragCoord.z; }\nvoid main() {}')
  editor.open('a.frag')
  editor.keys(':ShaderContext stage=vert<CR>')
  editor.expect(editor.notices, 'stage: vert (you chose it)')
  editor.expect(editor.diagnostics, '2 [gl_FragCoord]')
  editor.keys(':ShaderContext stage=auto<CR>')
  editor.expect(editor.notices, 'stage: frag')
end

cases[':ShaderContext sets defines, and an inactive branch offers its own'] = function(editor)
  editor.write('a.frag', '#version 450\n#if TAPS == 9\nint a = wide;\n#endif\n#ifdef HDR\nint b = bright;\n#endif')
  editor.open('a.frag')
  editor.expect(function()
    return table.concat(editor.lua('return vim.fn.getcompletion("ShaderContext def", "cmdline")'), ' ')
  end, 'define=auto define=TAPS define=HDR')
  editor.keys(':ShaderContext define=TAPS=9 undefine=FOG<CR>')
  editor.expect(editor.notices, 'define: TAPS=9', 'undefine: FOG')
  editor.expect(editor.diagnostics, '3 [wide]')
  editor.keys('6G')
  editor.lua([[vim.lsp.buf.code_action({ apply = true, filter = function(action)
    return action.title == 'Check with HDR defined'
  end })]])
  editor.expect(editor.diagnostics, '3 [wide]', '6 [bright]')
  editor.keys(':ShaderContext define=TAPS=auto<CR>')
  editor.expect(function()
    return #editor.lua('return vim.diagnostic.get(0, { severity = 1 })') .. ' left'
  end, '1 left')
end

cases[':ShaderCheck lists the faults of closed files, and with ! those of inactive branches'] = function(editor)
  editor.write('.git/HEAD', '')
  editor.write('closed.frag', '#version 450\nint a = plain;\n#ifdef FOG\nint b = foggy;\n#endif\nvoid main() {}')
  editor.open('lighting.frag')
  editor.keys(':ShaderCheck<CR>')
  editor.expect(editor.quickfix, 'closed.frag:2')
  assert(not editor.quickfix():find('closed.frag:4', 1, true))
  editor.keys(':ShaderCheck!<CR>')
  editor.expect(editor.quickfix, 'closed.frag:2', 'closed.frag:4')
end

cases['saving a header shows the closed shader that it breaks'] = function(editor)
  editor.write('.git/HEAD', '')
  editor.write('fog.hlsli', 'float fog() { return 1; }')
  editor.write('foggy.hlsl', '#include "fog.hlsli"\nfloat main() : SV_Target { return fog(); }')
  editor.open('fog.hlsli')
  editor.keys('wino_<Esc>:write<CR>')
  editor.expect(function()
    editor.lua('vim.diagnostic.setqflist({ open = false, severity = 1 })')
    return editor.quickfix()
  end, 'foggy.hlsl:2')
end

cases['ShaderLab, effects and WESL are checked'] = function(editor)
  editor.write('wesl.toml', '[package]\nedition = "unstable_2025"\nroot = "."')
  editor.write('lights.wesl', 'struct Lamp { power: f32 }')
  editor.write('.git/HEAD', '')
  for name, text in pairs({
    ['a.shader'] = 'Shader "A" { SubShader { Pass { HLSLPROGRAM\nstatic float x = far;\nENDHLSL } } }',
    ['a.fx'] = 'sampler2D sky;\nfloat4 ps(float2 at : TEXCOORD0) : COLOR { return tex2D(sky, at) * far; }',
    ['a.wesl'] = 'import package::lights::Lamp;\nfn f(lamp: Lamp) -> f32 { return lamp.far; }',
  }) do
    editor.write(name, text)
    editor.open(name)
    editor.expect(editor.diagnostics, '2 [far]')
    equal({ name, editor.lua('return #vim.diagnostic.get(0, { severity = 1 })') }, { name, 1 })
  end
end

cases[':ShaderContext names the includer of a header'] = function(editor)
  editor.open('particles.comp')
  editor.open('particle.glsl')
  editor.expect(function()
    editor.keys(':ShaderContext<CR>')
    return editor.notices()
  end, 'includer: particles.comp')
end

cases['HLSL and WGSL are checked and laid out'] = function(editor)
  editor.write('a.hlsl', 'cbuffer Camera { float near; float3 eye; };\nfloat f() { return far; }')
  editor.open('a.hlsl')
  editor.expect(editor.diagnostics, '2 [far] undeclared-name')
  editor.keys('/eye<CR>K')
  editor.expect(editor.hover, '**offset 4**')
  editor.write('a.wgsl', 'struct C { near: f32, eye: vec3f }\n@group(0) @binding(0) var<uniform> c: C;\nconst x = far;')
  editor.open('a.wgsl')
  editor.expect(editor.diagnostics, '3 [far] undeclared-name')
  editor.keys('/eye<CR>K')
  editor.expect(editor.hover, '**offset 16**')
end

local HEADER = table.concat({
  '#ifdef __cplusplus',
  '#include <glm/glm.hpp>',
  'using vec3 = glm::aligned_vec3;',
  '#endif',
  'struct Lamp {',
  '  float power;',
  '  vec3 tint;',
  '};',
}, '\n')
local INCLUDER = table.concat({
  '#version 450',
  '#extension GL_GOOGLE_include_directive : require',
  '#include "host_device.h"',
  'layout(std140, binding = 0) uniform Lit { Lamp lamp; };',
  'layout(location = 0) out vec4 color;',
  'void main() { color = vec4(lamp.tint, lamp.power); }',
}, '\n')

local function write_engine(editor)
  editor.write('shader-lsp.toml', '')
  editor.write('host_device.h', HEADER)
  editor.write('lit.frag', INCLUDER)
end

local function expect_renamed_header(editor)
  editor.expect(editor.text('lit.frag'), 'vec4(lamp.shade, lamp.power)')
  equal(editor.text('host_device.h')(), '// unsaved\n' .. HEADER:gsub('tint', 'shade'))
end

cases['a rename is right in a C++ header with an unsaved line'] = function(editor)
  write_engine(editor)
  editor.write('main.cpp', '#include "host_device.h"\nvec3 tint_of(Lamp lamp) { return lamp.tint; }')
  editor.open('lit.frag')
  editor.open('host_device.h')
  equal(editor.lua('return vim.bo.filetype'), 'cpp')
  editor.keys('ggO// unsaved<Esc>:buffer lit.frag<CR>/tint<CR>:lua vim.lsp.buf.rename("shade")<CR>')
  expect_renamed_header(editor)
  editor.expect(editor.notices, 'main.cpp')
end

cases['a rename is right in an unsaved header that the server is not attached to'] = function(editor)
  write_engine(editor)
  editor.open('lit.frag')
  editor.open('host_device.h')
  editor.lua('vim.lsp.buf_detach_client(0, vim.lsp.get_clients()[1].id)')
  editor.keys('ggO// unsaved<Esc>:buffer lit.frag<CR>/tint<CR>:lua vim.lsp.buf.rename("shade")<CR>')
  expect_renamed_header(editor)
end

cases['a rename is refused if a file changes before the answer comes'] = function(editor)
  write_engine(editor)
  editor.open('host_device.h')
  editor.open('lit.frag')
  editor.lua([[
    vim.fn.search('tint')
    local client = vim.lsp.get_clients()[1]
    local params = vim.tbl_extend('error', vim.lsp.util.make_position_params(0, 'utf-8'), { newName = 'shade' })
    vim.lsp.buf_detach_client(vim.fn.bufnr('host_device.h'), client.id)
    client:request('textDocument/rename', params, vim.lsp.handlers['textDocument/rename'], 0)
    vim.fn.appendbufline('host_device.h', 0, '// unsaved')]])
  editor.expect(editor.notices, 'host_device.h changed meanwhile')
  equal(editor.text('host_device.h')(), '// unsaved\n' .. HEADER)
  equal(editor.text('lit.frag')(), INCLUDER)
end

cases['a C++ header that is opened first has offsets, references, symbols and rename'] = function(editor)
  write_engine(editor)
  editor.open('host_device.h')
  editor.keys('ggO// unsaved<Esc>/tint<CR>K')
  editor.expect(editor.hover, 'offset 16')
  editor.keys('grr')
  editor.expect(editor.quickfix, 'host_device.h:8', 'lit.frag:6')
  editor.keys(':cclose<CR>:lua vim.lsp.buf.workspace_symbol("Lamp")<CR>')
  editor.expect(editor.quickfix, 'host_device.h:6')
  editor.keys(':cclose<CR>:lua vim.lsp.buf.rename("shade")<CR>')
  expect_renamed_header(editor)
  equal(editor.lua('return vim.diagnostic.get(0, { severity = { min = "WARN" } })'), {})
end

cases['other C++ files and projects are left alone'] = function(editor)
  write_engine(editor)
  editor.write('../tool/.git/HEAD', '')
  editor.write('../tool/tool.h', 'class Tool {};')
  editor.write('window.h', 'class Window {};')
  editor.lua("vim.cmd.edit('../tool/tool.h') vim.cmd.edit('window.h')")
  editor.open('host_device.h')
  equal(editor.lua('return #vim.lsp.get_clients({ _uninitialized = true })'), 1)
  equal(editor.lua('return vim.tbl_count(vim.lsp.get_clients()[1].attached_buffers)'), 1)
end

cases['signature help marks the argument being typed'] = function(editor)
  editor.write('a.frag', '#version 450\nfloat blend(float low, float high) { return low; }\nvoid main() {\n}')
  editor.open('a.frag')
  editor.keys('3Goblend(1.0, <C-s>')
  editor.expect(editor.marked_argument, '<float high>')
end

cases['host code opens read-only, in a buffer for each block'] = function(editor)
  editor.write('a.frag', '#version 450\nlayout(std140) uniform A {\n  float a;\n};\nlayout(std140) uniform B { vec3 b; };')
  editor.open('a.frag')
  editor.lua([[
    vim.fn.cursor(3, 1)
    vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == "Show 'A' as Rust" end })]])
  editor.expect(editor.window(2), 'struct A')
  editor.keys('G:ShaderHostCode rust<CR>')
  editor.expect(editor.window(2), 'struct B')
  editor.expect(editor.window(3), 'struct A')
  local options = 'local of = vim.bo[vim.fn.winbufnr(2)] return { of.modifiable, of.buftype, of.syntax }'
  equal(editor.lua(options), { false, 'nofile', 'rust' })
  editor.keys(':ShaderHostCode c Missing<CR>')
  editor.expect(editor.notices, "no block 'Missing'")
end

cases['the SPIR-V view goes to the instructions of a line'] = function(editor)
  editor.open('lighting.frag')
  editor.keys(':ShaderView spirv<CR>/smoothstep<CR>')
  editor.expect(editor.linked_lines(2), 'SmoothStep')
  local code = [[
    return vim.api.nvim_win_call(vim.fn.win_getid(2), function()
      return { vim.fn.search('= OpFunction ', 'bnW') > 0, vim.fn.getline('.'):find('OpVariable') == nil }
    end)]]
  equal(editor.lua(code), { true, true })
end

cases[':ShaderContext offers what this shader has, and a choice outlasts its buffer'] = function(editor)
  editor.write('a.hlsl', 'float4 Sky() : SV_Target { return 0; }\nfloat4 Sea() : SV_Target { return 1; }')
  editor.open('a.hlsl')
  local function completions()
    return table.concat(editor.lua('return vim.fn.getcompletion("ShaderContext ", "cmdline")'), ' ')
  end
  editor.expect(completions, 'entry=Sky entry=Sea')
  assert(not completions():find('target=webgpu'))
  editor.keys(':ShaderContext target=vulkan entry=Sea<CR>')
  editor.expect(editor.notices, 'entry: Sea (you chose it)')
  editor.lua('_G.notices = {} vim.cmd.bwipeout()')
  editor.open('a.hlsl')
  editor.keys(':ShaderContext<CR>')
  editor.expect(editor.notices, 'target: vulkan (you chose it)', 'checked: fully')
end

cases[':ShaderContext says what was not checked, and what was guessed'] = function(editor)
  editor.write('shader-lsp.toml', '')
  editor.write('far/away/noise.hlsli', 'float noise();')
  editor.write('sky/a.hlsl', '#include "noise.hlsli"\n#include "missing.hlsli"')
  editor.open('sky/a.hlsl')
  editor.expect(function()
    editor.keys(':ShaderContext<CR>')
    return editor.notices()
  end, 'checked: partly (', 'guessed include: noise.hlsli is far/away/noise.hlsli')
end

cases['settings reach the server'] = function(editor)
  editor.write('a.frag', '#version 450\nlayout(std140) uniform U { vec4 v[COUNT]; };\nvoid main() {}')
  editor.lua("vim.lsp.config('shader_lsp', { settings = { shaderLsp = { defines = { COUNT = 5 } } } })")
  editor.open('a.frag')
  editor.keys(':ShaderView layout<CR>')
  editor.expect(editor.window(2), '80 bytes')
end

cases['file types are added, and shared extensions stay with their owners'] = function(editor)
  editor.lua("vim.lsp.enable('shader_lsp', false)")
  for _, case in ipairs({
    { 'a.hlsl', '', 'hlsl' },
    { 'a.usf', '', 'hlsl' },
    { 'a.wgsl', '', 'wgsl' },
    { 'a.mesh', '', 'glsl' },
    { 'a.task', '#version 460', 'glsl' },
    { 'a.fsh', 'void main() {}', 'glsl' },
    { 'a.fs', '// licence\r\n#version 330\r', 'glsl' },
    { 'a.cs', '\239\187\191#version 430', 'glsl' },
    { 'a.wesl', '', 'wgsl' },
    { 'a.shader', '// Lit\nShader "Lit" {', 'shaderlab' },
    { 'b.shader', '#shader vertex', 'glsl' },
    { 'c.shader', 'shader_type spatial;', 'gdshader' },
    { 'a.fx', 'technique Blur {}', 'hlsl' },
    { 'b.fx', 'import javafx.stage.Stage;', '' },
    { 'a.slang', '#version 450\n#pragma stage vertex', 'glsl' },
    { 'b.slang', 'import scene;', 'shaderslang' },
    { 'c.fs', '/*{ "INPUTS": [] }*/\nvoid main() {}', 'glsl' },
    { 'b.fs', 'let x = 1', 'fsharp' },
    { 'b.cs', 'static void Main() {}', 'cs' },
  }) do
    editor.write(case[1], case[2])
    equal({ case[1], editor.lua('vim.cmd.edit(...) return vim.bo.filetype', case[1]) }, { case[1], case[3] })
  end
end

cases['each syntax file colours its words'] = function(editor)
  local code = [[
    local syntax, line = ...
    vim.cmd('enew!')
    vim.api.nvim_set_current_line(line)
    vim.bo.syntax = syntax
    return vim.fn.synIDattr(vim.fn.synIDtrans(vim.fn.synID(1, #line, true)), 'name')]]
  equal(editor.lua(code, 'hlsl', 'static float3x4'), 'Type')
  equal(editor.lua(code, 'wgsl', '/* /* */ still'), 'Comment')
  equal(editor.lua(code, 'shader_tree', "0:4   'color'"), 'Identifier')
  equal(editor.lua(code, 'shader_layout', '  (padding)   4  12'), 'Comment')
  equal(editor.lua(code, 'shader_ir', '  %4:vec3<f32> = load'), 'Function')
  equal(editor.lua(code, 'shader_spirv', '%1 = OpTypeVoid'), 'Type')
end

cases[':checkhealth finds the server, or says what to install'] = function(editor)
  local function report()
    return table.concat(editor.lua('return vim.fn.getline(1, "$")'), '\n')
  end
  editor.open('lighting.frag')
  editor.lua("vim.cmd.checkhealth('shader_lsp')")
  editor.expect(report, 'OK shader-lsp ', 'buffers attached: 1')
  editor.lua("vim.lsp.config('shader_lsp', { cmd = { 'no-such-server' } }) vim.cmd.checkhealth('shader_lsp')")
  editor.expect(report, "ERROR The program 'no-such-server' was not found", 'pipx install')
end

cases["with none on PATH, the server in the clone's .venv is used"] = function(editor)
  local clone = editor.folder .. '/clone'
  editor.write('clone/.venv/bin/shader-lsp', '#!/bin/sh')
  vim.fn.setfperm(clone .. '/.venv/bin/shader-lsp', 'rwx------')
  vim.system({ 'cp', '-R', editor.root .. '/neovim', clone }):wait()
  local code = "vim.env.PATH = '' return dofile(... .. '/neovim/lua/shader_lsp/server.lua').program()"
  equal(editor.lua(code, clone), clone .. '/.venv/bin/shader-lsp')
end

cases['gq formats a range, and vim.lsp.buf.format the buffer'] = function(editor)
  editor.write('messy.frag', '#version 450\nvoid main(){\nint a=1;\nint b=a;\n}')
  editor.open('messy.frag')
  equal(editor.lua('return vim.bo.formatexpr'), 'v:lua.vim.lsp.formatexpr()')
  -- Neovim waits a second at most, which a busy machine overruns.
  editor.lua("vim.bo.formatexpr = 'v:lua.vim.lsp.formatexpr(#{timeout_ms: 60000})'")
  editor.keys(':set expandtab shiftwidth=2<CR>3Ggqq')
  editor.expect(editor.window(1), 'void main(){\n  int a = 1;\nint b=a;')
  editor.keys(':lua vim.lsp.buf.format({ timeout_ms = 60000 })<CR>')
  editor.expect(editor.window(1), 'void main() {\n  int a = 1;\n  int b = a;\n}')
end

return cases
