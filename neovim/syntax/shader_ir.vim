" The view 'ir'.
if exists('b:current_syntax')
  finish
endif

syntax match Number /\v-?<\d+(\.\d*)?(e[-+]?\d+)?[a-z]{0,2}>/
syntax match Function /\v(^\s*|\= )@<=\l\w*>(:)@!/
syntax keyword Statement if loop switch ret break continue discard case default body continuing true false
syntax keyword Keyword struct func var override
syntax match Identifier /%[[:alnum:]_.]\+/
syntax match Type /\v:\zs\w+(\<[^=@%]*\>)?/
syntax match PreProc /@\w\+/
syntax match Comment +//.*+

let b:current_syntax = 'shader_ir'
