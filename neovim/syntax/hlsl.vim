" HLSL, with effects, ReShade and Unity. The server's semantic tokens colour the names.
" It is not built on C's syntax, whose groups would clash in a C++ file that holds a shader.
if exists('b:current_syntax')
  finish
endif

syntax keyword hlslStatement if else for while do switch case default return break continue discard compile
syntax keyword hlslBoolean true false
syntax keyword hlslStructure struct cbuffer tbuffer class interface namespace template typename typedef enum using
syntax keyword hlslStructure technique technique10 technique11 fxgroup pass sampler_state CBUFFER_START CBUFFER_END
syntax keyword hlslModifier in out inout uniform const static extern export inline volatile groupshared precise
syntax keyword hlslModifier row_major column_major nointerpolation noperspective centroid globallycoherent snorm unorm
syntax keyword hlslModifier register packoffset
syntax match hlslType /\v<(void|vector|matrix|dword|string|unsigned)>/
syntax match hlslType /\v<(bool|u?int|half|float|double|fixed|real|min1[026](float|u?int))((16|32|64)_t)?([1-4](x[1-4])?)?>/
syntax match hlslType /\v<(RW|Append|Consume|RasterizerOrdered)?(Texture(\dD|Cube)(MS)?(Array)?|(Structured|ByteAddress|Constant)?Buffer)>/
syntax match hlslType /\v<(Sampler(Comparison)?State|(sampler|texture|storage)([123]D|CUBE)?|(In|Out)putPatch)>/
syntax match hlslType /\v<((Point|Line|Triangle)Stream|RaytracingAccelerationStructure|RayDesc|RayQuery)>/
syntax match hlslSemantic /\v\c<SV_\w+/
syntax match hlslSemantic /\v(:\s*)@8<=<(POSITION|NORMAL|TANGENT|BINORMAL|COLOR|TEXCOORD|DEPTH|VFACE|VPOS|BLEND\u+)\d*>/
syntax match hlslAttribute /\v\[@1<=(numthreads|unroll|loop|branch|flatten|shader|maxvertexcount|RootSignature|vk::\w+)>/
syntax match hlslAttribute /\v<ui_\l+\ze\s*\=/
syntax match hlslNumber /\v\c(<0x\x+|(<\d+\.?\d*|\.\d+)(e[-+]?\d+)?)[fhul]*/
syntax region hlslString start=/"/ skip=/\\./ end=/"/ oneline
syntax match hlslDirective /\v^\s*#\s*(pragma\s+)?\w+/
syntax match hlslComment +//.*+ contains=@Spell
syntax region hlslComment start=+/\*+ end=+\*/+ contains=@Spell

highlight default link hlslStatement Statement
highlight default link hlslBoolean Boolean
highlight default link hlslStructure Structure
highlight default link hlslModifier StorageClass
highlight default link hlslType Type
highlight default link hlslSemantic Special
highlight default link hlslAttribute PreProc
highlight default link hlslNumber Number
highlight default link hlslString String
highlight default link hlslDirective PreProc
highlight default link hlslComment Comment

if !exists('b:shader_lsp_strings')
  syntax sync ccomment hlslComment
endif

let b:current_syntax = 'hlsl'
