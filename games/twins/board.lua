-- The board as players see it. `state.creatures` says what stands where, and `state.cells` holds
-- the node of each place, whose four children are its ground, creature, selection and warning.

local grid = require "grid"

local CREATURE_SCALE = 0.54 -- The pictures are drawn large, for the menu and the podium.

local POP_IN = action.sequence {
  action.scale_to(0, 0),
  action.scale_to(CREATURE_SCALE, 0.35, { ease = "out_back" }),
}
local HOP = action.sequence {
  action.scale_to(CREATURE_SCALE * 1.25, 0.08, { ease = "out" }),
  action.scale_to(CREATURE_SCALE, 0.25, { ease = "out_back" }),
}
local VANISH = action.sequence {
  action.scale_to(CREATURE_SCALE * 1.35, 0.15, { ease = "out" }),
  action.scale_to(0, 0.3, { ease = "in_back", delay = 0.25 }),
}
local SINK = action.tween({ alpha = 0.09, scale = 0.9 }, 0.4, { delay = 0.45 })
local FLASH = action.sequence {
  action.times(2, action.sequence { action.fade_in(0.06), action.fade_to(0.3, 0.14) }),
  action.fade_out(0.2),
}

local board = {}

---@param parent Node
---@param place integer
---@param kind string
---@return Node
local function add_cell(parent, place, kind)
  local x, y = grid.position(place)
  local cell = parent:add { name = "cell", x = x, y = y, data = { place = place } }
  cell:add { name = "ground", texture = "ground", z = 1 }
  local creature = cell:add { name = "creature", texture = kind, y = 2, z = 2, scale = 0 }
  cell:add { name = "selection", z = 3 }
  cell:add { name = "warning", texture = "warning", z = 4, alpha = 0 }

  local from_center = math.abs(x - grid.CENTER_X) + math.abs(y - grid.CENTER_Y)
  creature:run(action.sequence { action.wait(0.3 + from_center / 1000), POP_IN }, { key = "size" })
  return cell
end

---@param creatures Creatures
function board.add(creatures)
  local node = scene:add { name = "board", on_tap = "tap_board" }
  state.creatures, state.cells = creatures, {}
  for place, kind in pairs(creatures) do state.cells[place] = add_cell(node, place, kind) end
end

---Puts other creatures on the cells that are still taken.
---@param creatures Creatures
function board.rearrange(creatures)
  state.creatures = creatures
  for place, kind in pairs(creatures) do
    local creature = state.cells[place]:find("creature")
    creature.texture = kind
    creature:run(POP_IN, { key = "size" })
  end
end

---Rings a cell in a player's colour. Several players may have rings on one cell.
---@param cell Node
---@param player Player
---@return Node ring
function board.select(cell, player)
  local selection = cell:find("selection")
  cell:find("creature"):run(HOP, { key = "size" })
  return selection:add {
    texture = "selection", color = player.data.color, color_blend = 1,
    scale = 1 - 0.12 * #selection:children(),
  }
end

---@param cell Node
function board.warn(cell) cell:find("warning"):run(FLASH, { key = "flash" }) end

---Frees a cell at once, though its creature takes a moment to go.
---@param cell Node
---@param color string
function board.clear(cell, color)
  state.creatures[cell.data.place] = nil
  cell:find("creature"):run(VANISH, { key = "size" })
  cell:find("ground"):run(SINK)
  cell:burst { file = "stars", color = color }
end

return board
