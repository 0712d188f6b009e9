-- Keys and controllers move a cursor from cell to cell. Picking taps the cell, as a mouse would.

local grid = require "grid"

local TILT = 0.4
local SECONDS_BEFORE_REPEAT, SECONDS_PER_STEP = 0.35, 0.13
local FIRST_PLACE = grid.place(9, 5)

local cursor = {}

---@param stick { x: number, y: number }
---@param place integer
---@return integer? # The step that the stick asks for.
local function direction(stick, place)
  local eastwards = stick.x > 0
  if math.abs(stick.x) < TILT then
    if math.abs(stick.y) < TILT then return nil end
    -- No cell lies straight above another, so the cursor zigzags.
    eastwards = place % 2 == 0 and grid.is_inland(place + grid.EAST)
  end
  if stick.y >= TILT then return eastwards and grid.NORTH_EAST or grid.NORTH_WEST end
  if stick.y <= -TILT then return eastwards and grid.SOUTH_EAST or grid.SOUTH_WEST end
  return eastwards and grid.EAST or grid.WEST
end

---@param player Player
---@return Node
local function add_cursor(player)
  local x, y = grid.position(FIRST_PLACE)
  -- The camera never moves, so a place in the scene is the same place on the screen.
  return player.hud:add {
    texture = "cursor", x = x, y = y, on_tap = false, data = { place = FIRST_PLACE, next_step = 0 },
  }
end

---@param node Node
---@param stick { x: number, y: number }
local function move(node, stick)
  local data = node.data
  local step = direction(stick, data.place)
  if not step then
    data.next_step = 0
  elseif match.time >= data.next_step and grid.is_inland(data.place + step) then
    local pause = data.next_step == 0 and SECONDS_BEFORE_REPEAT or SECONDS_PER_STEP
    data.place, data.next_step = data.place + step, match.time + pause
    local x, y = grid.position(data.place)
    node:run(action.move_to(x, y, 0.08), { key = "step" })
  end
end

---@param player Player
function cursor.steer(player)
  local racer, stick, picked = player.data, player.input.move, player:pressed("pick")
  -- Those who only use the mouse never see a cursor.
  if not racer.cursor and not picked and not direction(stick, FIRST_PLACE) then return end
  racer.cursor = racer.cursor or add_cursor(player)

  move(racer.cursor, stick)
  local cell = state.cells[racer.cursor.data.place]
  if picked and cell then player:tap(cell) end
end

return cursor
