---@meta
-- Saved progress and high scores, for the Lua language server. docs/progress.md explains them.
-- luacheck: ignore 212 241

---@class Game
---@field progress? boolean Whether players have saved data.
---@field high_scores? table<string, "highest"|"lowest"> Each table of scores, and which wins in it.
---@field engine_scores? fun() Runs when a table of scores has changed.
---@field engine_migrate? fun() Runs when a match goes on under rules that have changed.

---@class Score
---@field name string
---@field score number
---@field player Player? If they are in this match.

---@class Player
local Player = {}

---A copy of what was last saved for this player, in any match of this game. Empty for a newcomer.
---@return table<string|integer, any>
function Player:load() end

---Replaces what is saved for this player.
---@param data table<string|integer, any> Booleans, numbers, text and tables of them, up to 16 KiB.
function Player:save(data) end

---A table keeps each player's best. A bot's score is ignored.
---@param name string One of `game.high_scores`.
---@param player Player
---@param score number
function match:submit_score(name, player, score) end

---@param name string One of `game.high_scores`.
---@return Score[] # The best ten, best first.
function match:high_scores(name) end
