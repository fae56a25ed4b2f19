" The view 'layout'.
if exists('b:current_syntax')
  finish
endif

syntax match Number /\v\s\zs\d+>/
syntax match Title /^\S\+: .*/
syntax match Comment /\v^\s+(\(padding\)|member\s+type\s+offset).*/

let b:current_syntax = 'shader_layout'
