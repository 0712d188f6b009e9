-- The backdrop, and the fence that ships and rocks bounce off. Clients predict a fence, so it feels
-- solid at any lag, which wrapping round the screen would not.

local field = { WIDTH = 1280, HEIGHT = 720, LEFT = 10, RIGHT = 1270, BOTTOM = 10, TOP = 654 }

field.MIDDLE_X, field.MIDDLE_Y = (field.LEFT + field.RIGHT) / 2, (field.BOTTOM + field.TOP) / 2

function field.add()
  scene:add { texture = "nebula", anchor = { 0, 0 }, z = -30 }
  scene:add { parallax = { "stars" }, scroll = { -5, 0 }, z = -29 }
  scene:add { texture = "planet", x = 1040, y = 150, z = -28 }

  local outline = {
    field.LEFT, field.BOTTOM, field.RIGHT, field.BOTTOM,
    field.RIGHT, field.TOP, field.LEFT, field.TOP,
  }
  scene:add {
    name = "fence", z = -20,
    shape = { polygon = outline, stroke = "#4fd8ff", stroke_width = 2, stroke_alpha = 0.45 },
    body = { loop = outline, category = "fence", friction = 0 },
  }
end

---A point on an oval about the middle.
---@param angle number
---@param reach number 0 is the middle, and 1 the fence.
---@return number x
---@return number y
function field.around(angle, reach)
  return field.MIDDLE_X + reach * math.cos(angle) * (field.RIGHT - field.MIDDLE_X),
    field.MIDDLE_Y + reach * math.sin(angle) * (field.TOP - field.MIDDLE_Y)
end

return field
