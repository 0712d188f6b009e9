-- Goblins' caves. One smokes when it is damaged, burns when it is nearly done for, and ends as a
-- ruin that is just another wall.

local bars = require "bars"
local hud = require "hud"
local minimap = require "minimap"

local LEAN = 14 -- Points between one layer and the next, at the edge of the screen.
local SMOKES_BELOW, BURNS_BELOW = 0.7, 0.4 -- Shares of its health.

local FLINCH = action.sequence { action.scale_to(0.95, 0.05), action.scale_to(1, 0.12) }

local caves = { RADIUS = 62, HEALTH = 360 }

---@return Node[]
function caves.standing()
  local standing = {}
  for _, cave in ipairs(state.level.caves) do
    if cave.data.health > 0 then table.insert(standing, cave) end
  end
  return standing
end

local function show_goal() hud.set_goal("Destroy the caves: " .. #caves.standing() .. " left") end

---@param place MapObject
---@return Node
local function add_cave(place)
  local cave = scene:add {
    name = "cave", x = place.x, y = place.y, z = 2, data = { health = caves.HEALTH },
    body = { circle = caves.RADIUS, dynamic = false, category = "cave", friction = 0 },
  }
  local mound = cave:add { stack = LEAN }
  mound:add { texture = "cave1" }
  mound:add { texture = "cave2", z = 10 }
  mound:add { texture = "cave3", z = 11 }
  cave.data.mound = mound
  cave.data.bar = bars.add(cave, { y = 96, z = 30, hidden = true }, 90, 7, "#ff9430")
  cave.data.mark = minimap.mark(cave, "icon_cave")
  return cave
end

---@param map Node
function caves.build(map)
  for _, place in ipairs(map:objects("cave")) do
    table.insert(state.level.caves, add_cave(place))
  end
  show_goal()
end

---@param cave Node
---@return number x Of the free ground in front of it.
---@return number y
function caves.mouth(cave) return cave.x, cave.y - caves.RADIUS - 26 end

---@param cave Node
---@param share number Of its health.
local function show_damage(cave, share)
  cave.data.bar.hidden = false
  bars.show(cave.data.bar, share)
  if share < SMOKES_BELOW and not cave:find("smoke") then
    cave:add { name = "smoke", emitter = "smoke", y = 20, z = 12 }
  end
  if share < BURNS_BELOW and not cave:find("fire") then
    cave:add { name = "fire", emitter = "fire", x = -34, y = 4, z = 13 }
    cave:add { name = "fire", emitter = "fire", x = 30, y = 22, z = 13 }
  end
end

---@param cave Node
local function destroy(cave)
  cave.data.mound:remove()
  cave.data.bar:remove()
  cave.data.mark:remove()
  cave.texture = "cave_ruin"
  cave.body.category = "wall"
  scene:burst { file = "explosion", x = cave.x, y = cave.y, z = 30 }
  cave:play("crumble")
  scene.camera:shake(9, 0.6)
  show_goal()
end

---@param cave Node
---@param amount number
---@return boolean # Whether this blow destroyed it.
function caves.hurt(cave, amount)
  if cave.data.health == 0 then return false end
  cave.data.health = math.max(cave.data.health - amount, 0)
  show_damage(cave, cave.data.health / caves.HEALTH)
  if cave.data.health == 0 then
    destroy(cave)
    return true
  end
  cave.data.mound:run(FLINCH, { key = "flinch" })
  cave:burst { file = "sparks", z = 14 }
  cave:play("clink", { volume = 0.6 })
  return false
end

return caves
