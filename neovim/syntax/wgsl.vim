" WGSL. The server's semantic tokens colour the names.
if exists('b:current_syntax')
  finish
endif

syntax keyword Statement if else for while loop continuing switch case default return break continue discard
syntax keyword Keyword fn var let const override struct alias enable requires diagnostic const_assert
syntax keyword Boolean true false
syntax match Type /\v<(bool|[iuf]32|f16|vec[234][iufh]?|mat[234]x[234][fh]?|array|atomic|ptr|sampler(_comparison)?)>/
syntax match Type /\v<texture_(external|(depth_)?(multisampled_|storage_)?([123]d|cube)(_array)?)>/
syntax match PreProc /@\w\+/
syntax match Number /\v(<0[xX]\x*\.?\x*([pP][-+]?\d+)?|(<\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)[iufh]?/
syntax match Comment +//.*+
syntax region wgslComment start=+/\*+ end=+\*/+ contains=wgslComment
highlight default link wgslComment Comment

let b:current_syntax = 'wgsl'
