-- A bridge of pins, a mill with a motor, and a weight on a spring.

local kit = require "kit"

local PLANKS, PLANK_LENGTH, CRATES_MAX = 10, 40, 24
local BRIDGE_X, BRIDGE_Y = 60, 220

---@type Page
local page = { title = "Physics and joints", hint = "Tap to drop a crate. F4 shows the bodies." }

---@param x number
---@param y number
---@param size [number, number]
---@param color Color
---@return Node
local function add_beam(x, y, size, color)
  return scene:add {
    x = x, y = y, shape = { rect = size, corner_radius = 5, fill = color },
    body = { rect = size, friction = 0.7, density = 2 },
  }
end

local function add_bridge()
  local previous -- The first plank has none, and so is pinned to the world.
  for i = 0, PLANKS - 1 do
    local x = BRIDGE_X + i * PLANK_LENGTH
    local plank = add_beam(x + PLANK_LENGTH / 2, BRIDGE_Y, { PLANK_LENGTH - 2, 12 }, kit.MINT)
    scene:joint { kind = "pin", a = plank, b = previous, anchor = { x, BRIDGE_Y } }
    previous = plank
  end
  local far_end = BRIDGE_X + PLANKS * PLANK_LENGTH
  scene:joint { kind = "pin", a = previous, anchor = { far_end - 16, BRIDGE_Y },
    anchor_a = { far_end, BRIDGE_Y } }
  for _, x in ipairs { BRIDGE_X, far_end - 16 } do
    scene:add { x = x, y = 140, z = -1, width = 14, height = 180, color = kit.PANEL }
  end
end

local function add_mill()
  scene:add { x = 620, y = 140, width = 14, height = 180, color = kit.PANEL }
  local sail = add_beam(620, 230, { 190, 14 }, kit.CORAL)
  sail:add { shape = { circle = 11, fill = kit.WHITE } }
  scene:joint { kind = "pin", a = sail, motor_speed = 1.5 }
end

local function add_spring()
  scene.data.cord = scene:add {
    x = 830, y = 470, anchor = { 0, 0.5 }, width = 1, height = 3, color = kit.MUTED,
  }
  scene.data.weight = scene:add {
    x = 900, y = 380, shape = { circle = 26, fill = kit.VIOLET }, body = { circle = 26 },
  }
  scene:joint {
    kind = "spring", a = scene.data.weight, anchor_b = { 830, 470 },
    length = 150, frequency = 0.8, damping = 0.02,
  }
end

function page.build()
  kit.backdrop()
  scene.gravity = { 0, -900 }
  scene:add { body = { chain = { 0, 2000, 0, 54, 960, 54, 960, 2000 }, friction = 0.7 } }
  add_bridge()
  add_mill()
  add_spring()
  for i = 1, 3 do page.tap(140 + 55 * i, 260 + 50 * i) end
end

---Stretches the cord from its hook to the weight.
function page.update()
  local cord, weight = scene.data.cord, scene.data.weight
  local across, up = weight.x - cord.x, weight.y - cord.y
  cord.width, cord.rotation = math.sqrt(across * across + up * up), math.atan(up, across)
end

function page.tap(x, y)
  local crates = scene:find_all("crate")
  if #crates == CRATES_MAX then crates[1]:remove() end
  scene:add {
    name = "crate", texture = "crate", x = x, y = y, rotation = math.random(),
    body = { rect = { 40, 40 }, friction = 0.6, restitution = 0.1 },
  }
end

return page
