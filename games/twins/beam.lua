-- The beam that shows the path between two twins, and the points that float up from it.

local grid = require "grid"

local FADE = action.sequence { action.wait(0.55), action.fade_out(0.3), action.remove() }
local FLOAT = action.sequence {
  action.group {
    action.move_by(0, 46, 1, { ease = "out" }),
    action.fade_out(0.3, { delay = 0.7 }),
  },
  action.remove(),
}

local beam = {}

---@param points number[]
---@param width number
---@param alpha number
---@return table
local function stroke(points, width, alpha)
  return {
    path = points, stroke_width = width, stroke_alpha = alpha, join = "round", cap = "round",
  }
end

---@param corners integer[] Places, from one twin to the other.
---@param color string
---@param score integer
function beam.show(corners, color, score)
  local points = {}
  for index, place in ipairs(corners) do
    points[2 * index - 1], points[2 * index] = grid.position(place)
  end

  -- It lies between the grounds and the creatures, and lets taps through to them.
  local node = scene:add { name = "beam", z = 1.5, on_tap = false }
  node:add { shape = stroke(points, 28, 0.3), color = color }
  node:add { shape = stroke(points, 14, 1), color = color }
  node:add { shape = stroke(points, 5, 1) }
  node:run(FADE)

  local comet = node:add { x = points[1], y = points[2], emitter = "trail" }
  comet:run(action.follow({ table.unpack(points, 3) }, 0.35))

  scene:add {
    text = "+" .. score, x = points[#points - 1], y = points[#points] + 34, z = 8, on_tap = false,
    font_size = 30, bold = true, color = color, outline = 4, outline_color = "#06222e",
  }:run(FLOAT)
end

return beam
