-- Rocks are concave, and solid exactly where they are drawn. A large one cracks into three, each of
-- those into two, and the smallest into debris.

local debris = require "debris"
local field = require "field"
local outlines = require "outlines"

local TOP_SPEED = 130
local PARTING_SPEED = 45
local SECONDS_TO_ARRIVE = 1

local SIZES = {
  { radius = 24, strength = 1, points = 50 },
  { radius = 42, strength = 2, points = 30, pieces = 2 },
  { radius = 76, strength = 3, points = 20, pieces = 3 },
}

local MINERALS = {
  { dark = "#5b4a48", light = "#846c62", edge = "#d2b29a" },
  { dark = "#414c66", light = "#62718f", edge = "#aabfe0" },
  { dark = "#6b4034", light = "#9a5f45", edge = "#eaa678" },
}

local rocks = { LARGE = #SIZES }

---Draws a rock that has no body yet.
---@param x number
---@param y number
---@param size integer
---@param outline Corner[]
---@param mineral { dark: string, light: string, edge: string }
---@return Node
local function draw(x, y, size, outline, mineral)
  local rock = scene:add {
    name = "rock", x = x, y = y,
    shape = {
      polygon = outlines.polygon(outline, 1),
      fill = mineral.dark, stroke = mineral.edge, stroke_width = 2, join = "round",
    },
    data = { size = size, outline = outline, mineral = mineral, strength = SIZES[size].strength },
  }
  rock:add { shape = { polygon = outlines.polygon(outline, 0.75), fill = mineral.light } }
  rock:add { texture = "craters", scale = SIZES[size].radius / 80, rotation = 6 * math.random() }
  return rock
end

---Gives a rock its body, and sets it drifting.
---@param rock Node
---@param vx number
---@param vy number
function rocks.harden(rock, vx, vy)
  rock.body = {
    polygon = outlines.polygon(rock.data.outline, 1),
    vx = vx, vy = vy, spin = math.random() - 0.5,
    density = 2, friction = 0, restitution = 0.9, max_speed = TOP_SPEED,
    category = "rock", collides = { "rock", "ship", "fence" },
  }
end

---Draws a new rock, which `rocks.harden` then makes solid.
---@param x number
---@param y number
---@param size integer From 1 to `rocks.LARGE`.
---@return Node
function rocks.add(x, y, size)
  return draw(x, y, size, outlines.random(SIZES[size].radius), MINERALS[math.random(#MINERALS)])
end

---Large rocks swell into a ring. Ships have that long to get out of the way.
---@param count integer
function rocks.add_wave(count)
  local turn = 2 * math.pi * math.random()
  for index = 1, count do
    local x, y = field.around(turn + 2 * math.pi * index / count, 0.72)
    local rock, heading = rocks.add(x, y, rocks.LARGE), 2 * math.pi * math.random()
    rock.scale = 0
    rock:run(action.sequence {
      action.scale_to(1, SECONDS_TO_ARRIVE, { ease = "out_back" }),
      action.call("harden", 55 * math.cos(heading), 55 * math.sin(heading)),
    })
  end
end

---@param rock Node
local function split(rock)
  local data, body = rock.data, rock.body
  for _, piece in ipairs(outlines.split(data.outline, SIZES[data.size].pieces)) do
    local x, y = rock:convert(piece.x, piece.y, scene)
    local away = math.atan(y - rock.y, x - rock.x)
    local fragment = draw(x, y, data.size - 1, piece.outline, data.mineral)
    fragment.rotation = rock.rotation
    rocks.harden(fragment,
      body.vx + PARTING_SPEED * math.cos(away), body.vy + PARTING_SPEED * math.sin(away))
  end
end

---@param rock Node
---@param damage integer
---@return integer # The points earned, which are none unless it broke.
function rocks.damage(rock, damage)
  local data, size = rock.data, SIZES[rock.data.size]
  data.strength = data.strength - damage
  if data.strength > 0 then
    rock:play("chip", { volume = 0.5 })
    return 0
  end
  if size.pieces then split(rock) end
  debris.scatter(rock, data.size + 1, data.mineral.edge)
  rock:burst { file = "dust", scale = size.radius / 24, color = data.mineral.edge }
  rock:play("crack", { volume = 0.3 + 0.2 * data.size })
  rock:remove()
  return size.points
end

function rocks.clear()
  for _, rock in ipairs(scene:find_all("rock")) do
    rock:burst("dust")
    rock:remove()
  end
end

return rocks
