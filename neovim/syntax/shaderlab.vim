" Unity's ShaderLab, and the programs in it.
if exists('b:current_syntax')
  finish
endif

syntax include @shaderlabHlsl syntax/hlsl.vim
unlet! b:current_syntax
syntax include @shaderlabGlsl syntax/glsl.vim

syntax case ignore
syntax keyword shaderlabBlock Shader Properties SubShader Pass Category Tags Stencil GrabPass PackageRequirements Fog
syntax keyword shaderlabCommand Name UsePass Fallback CustomEditor CustomEditorForRenderPipeline Dependency LOD Cull
syntax keyword shaderlabCommand ZWrite ZTest ZClip Offset Blend BlendOp ColorMask AlphaToMask Conservative Lighting Mode
syntax match shaderlabCommand /\v<(Ref|(Read|Write)Mask|(Comp|Z?Fail)(Front|Back)?|Pass(Front|Back))>/
syntax keyword shaderlabType Float Int Integer Range Color Vector Cube CubeArray Any
syntax keyword shaderlabValue On Off True False Back Front Always Never Less Greater LEqual GEqual Equal NotEqual
syntax keyword shaderlabValue One Zero Keep Replace Invert Add Sub RevSub Min Max
syntax match shaderlabValue /\v<((OneMinus)?(Src|Dst)(Color|Alpha)|SrcAlphaSaturate|(In|De)cr(Sat|Wrap)|[RGBA]{1,4})>/
syntax match shaderlabNumber /\v(<\d+\.?\d*|\.\d+)/
syntax match shaderlabType /\v<(2D(Array)?|3D)>/
syntax case match
syntax match shaderlabAttribute /\[[^][]*\]/
syntax match shaderlabProperty /\v<_\w+|\[_\w+\]/
syntax region shaderlabString start=/"/ end=/"/ oneline
syntax match shaderlabComment +//.*+ contains=@Spell
syntax region shaderlabComment start=+/\*+ end=+\*/+ contains=@Spell
syntax region shaderlabProgram matchgroup=shaderlabFence start=/\v<(CG|HLSL)(PROGRAM|INCLUDE)>/ end=/\v<END(CG|HLSL)>/
      \ contains=@shaderlabHlsl
syntax region shaderlabProgram matchgroup=shaderlabFence start=/\v<GLSL(PROGRAM|INCLUDE)>/ end=/\<ENDGLSL\>/
      \ contains=@shaderlabGlsl
syntax sync clear
syntax sync fromstart

highlight default link shaderlabBlock Structure
highlight default link shaderlabCommand Statement
highlight default link shaderlabType Type
highlight default link shaderlabValue Constant
highlight default link shaderlabNumber Number
highlight default link shaderlabAttribute PreProc
highlight default link shaderlabProperty Identifier
highlight default link shaderlabString String
highlight default link shaderlabComment Comment
highlight default link shaderlabFence PreProc

let b:current_syntax = 'shaderlab'
