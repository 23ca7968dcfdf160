%YAML 1.1
---
base: &base {a: 1, b: [yes, ~, 0x1F, 0o17, 1_000, -.5e3, 12:30, 2024-02-29]}
merged:
  <<: [*base, {c: !!str 3}]
  a: &text "two\tcolumns \u00e9\
    \x41"
  a: *text
? 1.5
: !!binary aGk=
...
--- # another
- >+
  folded

   text
- |2-
    kept
- 'it''s
  quoted'
