-- What a tap on the board does: it selects a creature, takes a pair, or earns a warning.

local beam = require "beam"
local board = require "board"
local dealer = require "dealer"
local grid = require "grid"
local hints = require "hints"
local hud = require "hud"
local paths = require "paths"

local PAIR_POINTS, STREAK_POINTS = 10, 5
local STREAK_SECONDS, LONGEST_STREAK = 4, 3

local picking = {}

---@param player Player
function picking.let_go(player)
  local racer = player.data
  if racer.ring then racer.ring:remove() end
  racer.selected, racer.ring = nil, nil
end

---@param player Player
---@param cell Node
local function hold(player, cell)
  picking.let_go(player)
  player.data.selected, player.data.ring = cell, board.select(cell, player)
  cell:play("select", { player = player })
end

---@param racer Racer
---@return integer points
local function score_pair(racer)
  racer.streak = match.time <= racer.streak_ends and math.min(racer.streak + 1, LONGEST_STREAK) or 1
  racer.streak_ends = match.time + STREAK_SECONDS
  local points = PAIR_POINTS + STREAK_POINTS * (racer.streak - 1)
  racer.score = racer.score + points
  return points
end

local function redeal_if_stuck()
  if next(state.creatures) == nil or paths.find_twins(state.creatures) then return end
  for _, player in ipairs(match:players()) do
    picking.let_go(player)
    hints.clear(player)
  end
  board.rearrange((dealer.redeal(state.creatures)))
  hud.announce("No twins in reach. Shuffle!")
  scene:play("shuffle")
end

---@param player Player
---@param first Node
---@param second Node
---@param corners integer[]
local function take_pair(player, first, second, corners)
  local racer = player.data
  board.clear(first, racer.color)
  board.clear(second, racer.color)
  beam.show(corners, racer.color, score_pair(racer))
  hud.show_scores()
  state.idle_seconds = 0

  for _, other in ipairs(match:players()) do
    if other.data.selected == first or other.data.selected == second then picking.let_go(other) end
    hints.clear_if_taken(other)
    -- A player's own pairs ring out above everyone else's.
    second:play("pair" .. racer.streak, { player = other, volume = other == player and 1 or 0.3 })
  end
  redeal_if_stuck()
end

---@param player Player
---@param first Node
---@param second Node
local function refuse_pair(player, first, second)
  board.warn(first)
  board.warn(second)
  player:play("blocked")
  player.data.streak = 0
  picking.let_go(player)
end

---@param player Player
---@param x number
---@param y number
function picking.tap(player, x, y)
  local place = grid.place_at(x, y)
  local creatures, cell, held = state.creatures, state.cells[place], player.data.selected
  if not creatures[place] then return end

  if cell == held then
    picking.let_go(player)
  elseif not held or creatures[held.data.place] ~= creatures[place] then
    hold(player, cell)
  else
    local corners = paths.between(creatures, held.data.place, place)
    if corners then take_pair(player, held, cell, corners) else refuse_pair(player, held, cell) end
  end
end

return picking
