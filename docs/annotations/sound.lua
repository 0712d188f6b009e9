---@meta
-- Effects and music, for the Lua language server. docs/sound.md explains them.
-- luacheck: ignore 122 212 241

---@class SoundOptions
---@field volume? number From 0 to 1, which is the default.

---@class PlayOptions: SoundOptions
---@field at? Vector A point in the node's own space.
---@field player? Player The only one who hears it.

---@class Music
---@field name string
---@field volume? number From 0 to 1, which is the default.
---@field fade? number Seconds, from 0 to 60; 1 by default.

---@class Node
local Node = {}

---Plays an effect from where this node is or, on `scene` or a hud, from nowhere in particular.
---@param name string
---@param options? PlayOptions
function Node:play(name, options) end

---@class Player
---@field music string|Music|false|nil In place of the match's; false is silence. Reads as its name.
local Player = {}

---Plays an effect for this player alone.
---@param name string
---@param options? SoundOptions
function Player:play(name, options) end

---@class Match
---@field music string|Music|false|nil It loops for everyone. Reads as its name.

---Plays an effect from the node that runs it, and takes no time.
---@param name string
---@param options? SoundOptions
---@return Action
function action.sound(name, options) end
