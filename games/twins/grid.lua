-- The hexagonal grid. A place is one integer, `row * STRIDE + column`. Columns are half a cell
-- wide, so every row uses every other one, and each of the six directions is a fixed step.
-- Rows 1 to 7 and columns 2 to 16 can hold cells. The rest is a rim of water, for paths to use.

local STRIDE = 32
local LAST_ROW, LAST_COLUMN = 8, 18
local COLUMN_WIDTH, ROW_HEIGHT = 45, 77

local grid = { CENTER_X = 790, CENTER_Y = 338 }

grid.EAST, grid.NORTH_EAST, grid.NORTH_WEST = 2, STRIDE + 1, STRIDE - 1
grid.WEST, grid.SOUTH_WEST, grid.SOUTH_EAST = -2, -STRIDE - 1, -STRIDE + 1
grid.DIRECTIONS = {
  grid.EAST, grid.NORTH_EAST, grid.NORTH_WEST, grid.WEST, grid.SOUTH_WEST, grid.SOUTH_EAST,
}

---@param column integer
---@param row integer
---@return integer
function grid.place(column, row) return row * STRIDE + column end

---@param place integer
---@return boolean # Whether it is on the board or its rim.
function grid.holds(place)
  return place >= 0 and place // STRIDE <= LAST_ROW and place % STRIDE <= LAST_COLUMN
end

---@param place integer
---@return boolean # Whether it is clear of the rim.
function grid.is_inland(place)
  local column, row = place % STRIDE, place // STRIDE
  return row >= 1 and row < LAST_ROW and column >= 2 and column <= LAST_COLUMN - 2
end

---@param place integer
---@return number x In the scene.
---@return number y
function grid.position(place)
  return grid.CENTER_X + (place % STRIDE - LAST_COLUMN / 2) * COLUMN_WIDTH,
    grid.CENTER_Y + (place // STRIDE - LAST_ROW / 2) * ROW_HEIGHT
end

---A point is in the hexagon whose centre is nearest.
---@param x number
---@param y number
---@return integer
function grid.place_at(x, y)
  local nearest, least = 0, math.huge
  for row = 0, LAST_ROW do
    for column = row % 2, LAST_COLUMN, 2 do
      local place = grid.place(column, row)
      local center_x, center_y = grid.position(place)
      local distance = (x - center_x) * (x - center_x) + (y - center_y) * (y - center_y)
      if distance < least then nearest, least = place, distance end
    end
  end
  return nearest
end

return grid
