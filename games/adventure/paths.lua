-- Finds bots a way round walls, trees and caves. For each goal, it counts the steps to it from
-- every cell of the map, once; after that, the way from anywhere is downhill.

local combat = require "combat"

local CLEARANCE = 16 -- A hero's radius.
local LOOK_AROUND = {
  { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 },
}
local SOLID = { category = { "wall", "cave" } }
local GOAL_RADIUS = 2 -- In cells. A goal such as a cave is solid itself, so near is enough.

local paths = {}

---@param column integer
---@param row integer
---@return integer # The cell's place in a list of them all.
local function index_of(column, row) return row * state.map.grid.columns + column + 1 end

---@return boolean[] # Whether a hero can stand in each cell. Doors open in time, so do not count.
local function survey()
  local grid, open = state.map.grid, {}
  for row = 0, grid.rows - 1 do
    for column = 0, grid.columns - 1 do
      local x, y = state.map:cell_center(column, row)
      local is_open = row > 0 and column > 0 and row < grid.rows - 1 and column < grid.columns - 1
      for _, obstacle in ipairs(scene:near(x, y, CLEARANCE, SOLID)) do
        is_open = is_open and obstacle.name == "door"
      end
      open[#open + 1] = is_open
    end
  end
  return open
end

---@param open boolean[]
---@param column integer
---@param row integer
---@return table<integer, integer> # The steps to that cell, from each that has a way to it.
local function count_steps(open, column, row)
  local steps, queue = {}, {}
  for down = -GOAL_RADIUS, GOAL_RADIUS do
    for across = -GOAL_RADIUS, GOAL_RADIUS do
      local cell = index_of(column + across, row + down)
      if open[cell] then steps[cell], queue[#queue + 1] = 0, cell end
    end
  end
  local columns = state.map.grid.columns
  local sides = { 1, -1, columns, -columns }
  for _, cell in ipairs(queue) do
    for _, side in ipairs(sides) do
      local beside = cell + side
      if open[beside] and not steps[beside] then
        steps[beside], queue[#queue + 1] = steps[cell] + 1, beside
      end
    end
  end
  return steps
end

---Kept in the scene's data, so forgotten with the level.
---@param goal Node
---@return table<integer, integer>
local function steps_to(goal)
  scene.data.paths = scene.data.paths or { open = survey(), to = {} }
  local known = scene.data.paths
  local column, row = state.map:cell_at(goal.x, goal.y)
  local cell = index_of(column, row)
  if not known.to[goal] or known.to[goal].cell ~= cell then
    known.to[goal] = { cell = cell, steps = count_steps(known.open, column, row) }
  end
  return known.to[goal].steps
end

---@param walker Node
---@param goal Node
---@return number dx With `dy`, a direction of length 1.
---@return number dy
function paths.toward(walker, goal)
  local steps = steps_to(goal)
  local column, row = state.map:cell_at(walker.x, walker.y)
  local here = steps[index_of(column, row)]
  local fewest, x, y = here or math.huge, goal.x, goal.y
  for _, way in ipairs(LOOK_AROUND) do
    local to_column, to_row = column + way[1], row + way[2]
    local there = steps[index_of(to_column, to_row)]
    local cuts_corner = here
      and not (steps[index_of(to_column, row)] and steps[index_of(column, to_row)])
    if there and there < fewest and not cuts_corner then
      fewest, x, y = there, state.map:cell_center(to_column, to_row)
    end
  end
  local dx, dy = combat.direction(walker, { x = x, y = y })
  return dx, dy
end

return paths
