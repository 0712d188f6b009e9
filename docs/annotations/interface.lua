---@meta
-- Taps and widgets. docs/interface.md describes them.
-- luacheck: ignore 212 241

---@class WidgetOptions
---@field color? string Of a button's face, a slider's bar, and a field's caret and border.
---@field focus? boolean Takes the focus when it appears.
---@field hover_texture? string
---@field pressed_texture? string
---@field disabled_texture? string

---@class ButtonOptions: WidgetOptions
---@field label? string Becomes the node's `text`.

---@class SliderOptions: WidgetOptions
---@field min? number 0 unless given.
---@field max? number 1 unless given.
---@field step? number 0, for none, unless given.
---@field value? number
---@field on_change? string Called with (node, player, value).
---@field knob? string A texture.

---@class TextFieldOptions: WidgetOptions
---@field placeholder? string
---@field max_length? integer In characters; 64 unless given.
---@field value? string
---@field on_change? string Called with (node, player, text).
---@field on_submit? string Called with (node, player, text).

---@class Node
---@field on_tap? string|false Called with (node, player, target, x, y); false lets taps through.
---@field button? ButtonOptions|string|boolean
---@field slider? SliderOptions
---@field text_field? TextFieldOptions
---@field value? number|string A slider's number or a field's text.
---@field disabled? boolean Of a widget.

---@class Player
local Player = {}

---Taps a node as this player, at its origin unless a point is given.
---@param node Node
---@param x? number
---@param y? number
function Player:tap(node, x, y) end

---Moves a slider, or replaces a field's text, as this player.
---@param node Node
---@param value number|string
function Player:change(node, value) end

---Replaces a field's text and submits it, as this player.
---@param node Node
---@param text string
function Player:submit(node, text) end

---@class NodeFields
---@field on_tap? string|false Called with (node, player, target, x, y); false lets taps through.
---@field button? ButtonOptions|string|boolean
---@field slider? SliderOptions
---@field text_field? TextFieldOptions
---@field value? number|string A slider's number or a field's text.
---@field disabled? boolean Of a widget.
