-- A bridge is a row of planks, each pinned to the next. Its two ends are pinned to the world.

local PLANK_LENGTH, PLANK_THICKNESS = 32, 12
local SAG = 22 -- A bridge that was built straight would be too taut to sway.

local bridge = {}

---@param line number[] The two ends, as x1, y1, x2, y2.
---@param share number From 0 at one end to 1 at the other.
---@return number x
---@return number y
local function point_along(line, share)
  local x1, y1, x2, y2 = table.unpack(line)
  return x1 + (x2 - x1) * share, y1 + (y2 - y1) * share - SAG * 4 * share * (1 - share)
end

---@param layer Node
---@param object table A line in the map, from left to right.
function bridge.add(layer, object)
  local line = object.points
  local count = math.ceil(object.width / PLANK_LENGTH)
  local previous
  for index = 1, count do
    local x1, y1 = point_along(line, (index - 1) / count)
    local x2, y2 = point_along(line, index / count)
    local plank = layer:add {
      name = "plank", texture = "plank",
      x = (x1 + x2) / 2, y = (y1 + y2) / 2, rotation = math.atan(y2 - y1, x2 - x1),
      body = {
        rect = { PLANK_LENGTH, PLANK_THICKNESS }, density = 2, friction = 0.8, linear_damping = 2,
        category = "ground", collides = { "hopper", "crate" },
      },
    }
    scene:joint { kind = "pin", a = plank, b = previous, anchor = { x1, y1 } }
    previous = plank
  end
  scene:joint { kind = "pin", a = previous, anchor = { line[3], line[4] } }
  layer:add { texture = "post", anchor = { 1, 0 }, x = line[1], y = line[2], z = -1 }
  layer:add { texture = "post", anchor = { 0, 0 }, x = line[3], y = line[4], z = -1 }
end

return bridge
