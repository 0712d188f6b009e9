-- Hammers, arrows and fireballs. A missile's body skims the ground, where the actors' bodies are,
-- and its picture flies at the height of their chests.

local caves = require "caves"
local combat = require "combat"
local scores = require "scores"

local HEIGHT = 22
local SPIN = action.forever(action.rotate_by(-2 * math.pi, 0.3))
local HEROES_CONTACTS = { goblin = "strike", cave = "strike_cave", wall = "shatter" }

local missiles = {}

---By texture. A missile that `pierces` goes on through those whom it hits.
missiles.KINDS = {
  hammer = {
    damage = 30, speed = 480, range = 220, radius = 16, knock = 300, pierces = true, spins = true,
    sound = "throw", contacts = HEROES_CONTACTS,
  },
  arrow = {
    damage = 15, speed = 760, range = 280, radius = 8, knock = 140,
    sound = "shoot", contacts = HEROES_CONTACTS,
  },
  fireball = {
    damage = 14, speed = 230, range = 800, radius = 14, trail = "embers",
    contacts = { hero = "strike", wall = "shatter" },
  },
}

---@param name "hammer"|"arrow"|"fireball"
---@param thrower Node
---@param angle number
function missiles.launch(name, thrower, angle)
  local kind = missiles.KINDS[name]
  local dx, dy = math.cos(angle), math.sin(angle)
  local missile = scene:add {
    name = name, x = thrower.x, y = thrower.y, z = 15,
    data = { kind = kind, player = thrower.data.player, dx = dx, dy = dy },
    body = {
      circle = kind.radius, vx = kind.speed * dx, vy = kind.speed * dy,
      category = "missile", collides = {}, contacts = kind.contacts,
    },
  }
  local picture =
    missile:add { texture = name, y = HEIGHT, rotation = angle, emitter = kind.trail }
  if kind.spins then picture:run(SPIN) end
  if kind.sound then missile:play(kind.sound, { volume = 0.5 }) end
  missile:run(action.sequence { action.wait(kind.range / kind.speed), action.remove() })
end

---@param missile Node
---@param victim Node
function game.strike(missile, victim)
  if victim.data.health == 0 then return end
  local flight, kind = missile.data, missile.data.kind
  if victim.data.is_light then
    victim.body.vx, victim.body.vy = kind.knock * flight.dx, kind.knock * flight.dy
  end
  combat.hurt(victim, kind.damage, flight.player)
  if not kind.pierces then missile:remove() end
end

---@param missile Node
---@param cave Node
function game.strike_cave(missile, cave)
  if caves.hurt(cave, missile.data.kind.damage) then
    scores.award(missile.data.player, "cave", cave)
    game.cave_destroyed()
  end
  missile:remove()
end

---@param missile Node
---@param wall Node
function game.shatter(missile, wall)
  if combat.is_flat(wall) then return end
  missile:burst("sparks")
  missile:play("clink", { volume = 0.4 })
  missile:remove()
end

return missiles
