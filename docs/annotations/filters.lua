---@meta
-- Filters and transitions: see docs/filters.md.

---@alias FilterKind "blur"|"glow"|"shadow"|"bloom"|"grey"|"sepia"|"invert"

---@class FilterStep
---@field kind FilterKind
---@field radius? number The standard deviation, in the node's points.
---@field strength? number For glow, shadow and bloom.
---@field color? string For glow and shadow.
---@field offset? number[] For shadow.
---@field amount? number For grey, sepia and invert: from 0 to 1.

---@alias Filter FilterKind|FilterStep|(FilterKind|FilterStep)[]

---@alias TransitionKind "fade"|"cross_fade"|"push"|"reveal"

---@class Transition
---@field kind TransitionKind
---@field duration? number Seconds.
---@field ease? string
---@field direction? "left"|"right"|"up"|"down" For push and reveal: the way things move.
---@field color? string What a fade passes through.
