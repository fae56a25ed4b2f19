" The views 'spirv' and 'compiler'.
if exists('b:current_syntax')
  finish
endif

syntax match Number /\v-?<\d[0-9a-fx.+-]*/
syntax match Identifier /%[[:alnum:]_.]\+/
syntax match Function /\<Op\u\w*/
syntax match Type /\<OpType\w\+/
syntax region String start=/"/ skip=/\\./ end=/"/ oneline
syntax match Comment +\v(;|//).*+

let b:current_syntax = 'shader_spirv'
