-- The Ogre King. He stalks the nearest hero, and takes his three moves in turn, so that players
-- can learn them. At half health he gets faster.

local combat = require "combat"
local figures = require "figures"
local goblins = require "goblins"
local heroes = require "heroes"
local hud = require "hud"
local levels = require "levels"
local missiles = require "missiles"
local scores = require "scores"

local HEALTH, HEALTH_PER_HERO = 500, 650
local SIGHT = 500
local SLAM_DAMAGE, SLAM_WARNING = 30, 1
local MOST_GUARDS = 6
local MOVES = { "boss_breathes_fire", "boss_winds_up", "boss_calls_guards", "boss_winds_up" }
local CALM = { speed = 90, rest = 2.2, fireballs = 10 }
local ENRAGED = { speed = 130, rest = 1.5, fireballs = 16 }

local THINK = action.forever(action.sequence { action.call("boss_thinks"), action.wait(0.15) })

local boss = { SLAM_RADIUS = 130 }

---@param x number
---@param y number
---@return Node
function boss.wake(x, y)
  local health = HEALTH + HEALTH_PER_HERO * #heroes.all()
  local king = scene:add {
    name = "boss", x = x, y = y, scale = 0.2,
    body = {
      circle = 40, category = "goblin", collides = { "wall", "cave" },
      friction = 0, allows_rotation = false,
    },
    data = {
      health = health, full_health = health, on_hurt = "boss_hurt", on_death = "boss_died",
      mood = CALM, moves_made = 0, ready_at = match.time + CALM.rest, pack = 0,
    },
  }
  scene.data.boss = king
  figures.dress(king, "boss")
  king:run(action.scale_to(1, 0.6, { ease = "out_back" }))
  king:run(THINK)
  king:burst("shockwave")
  scene:play("roar")
  scene.camera:shake(12, 1)
  hud.announce("The Ogre King", "has woken in his lair")
  hud.show_boss(1)
  levels.set_goal("Defeat the Ogre King")
  return king
end

---@param king Node
function game.boss_thinks(king)
  local mind = king.data
  local hero = combat.nearest(king, "hero", SIGHT)
  king:steer { speed = mind.mood.speed, arrive = hero and { hero, stop = 90 } or state.level.lair }
  figures.update(king)
  if not hero or match.time < mind.ready_at then return end

  mind.ready_at = match.time + mind.mood.rest
  mind.moves_made = mind.moves_made + 1
  figures.face(king, hero.x - king.x)
  figures.play(king, "attack")
  game[MOVES[(mind.moves_made - 1) % #MOVES + 1]](king, hero)
end

---A ring of fireballs, of which one is aimed.
---@param king Node
---@param hero Node
function game.boss_breathes_fire(king, hero)
  local aim, count = math.atan(hero.y - king.y, hero.x - king.x), king.data.mood.fireballs
  for i = 1, count do
    missiles.launch("fireball", king, aim + 2 * math.pi * i / count)
  end
  king:play("fireball")
end

---@param king Node
function game.boss_calls_guards(king)
  for _, side in ipairs { -30, 0, 30 } do
    if king.data.pack < MOST_GUARDS then goblins.add(king.x + side, king.y - 20, king) end
  end
  king:play("roar", { volume = 0.6 })
end

---Marks the ground under a hero, which leaves them just the time to run.
---@param hero Node
function game.boss_winds_up(_, hero)
  local size = 2 * boss.SLAM_RADIUS
  local warning = scene:add {
    texture = "disc", x = hero.x, y = hero.y, z = -40, width = size, height = size,
    color = "#ff3820", color_blend = 1, alpha = 0.8,
  }
  warning:add { shape = { circle = boss.SLAM_RADIUS, fill = "#ff3820" }, alpha = 0.5, scale = 0 }
    :run(action.scale_to(1, SLAM_WARNING))
  warning:run(action.sequence { action.wait(SLAM_WARNING), action.call("slam"), action.remove() })
  scene.data.warning = warning
end

---@param warning Node
function game.slam(warning)
  warning:burst("shockwave")
  warning:play("slam")
  scene.camera:shake(10, 0.4)
  for _, hero in ipairs(heroes.all()) do
    local _, _, distance = combat.direction(warning, hero)
    if distance < boss.SLAM_RADIUS then combat.hurt(hero, SLAM_DAMAGE) end
  end
end

---@param king Node
function game.boss_hurt(king)
  local share = king.data.health / king.data.full_health
  hud.show_boss(share)
  king:burst("splat")
  king:play("hit", { volume = 0.6 })
  if share < 0.5 and king.data.mood == CALM then
    king.data.mood = ENRAGED
    king:add { emitter = "embers", y = 100 }
    scene:play("roar")
  end
end

---@param king Node
---@param player Player?
function game.boss_died(king, player)
  game.end_round("won")
  scores.award(player, "boss", king)
  hud.show_boss(nil)
  scene.camera:shake(16, 1.2)
  king:burst("explosion")
  king:play("crumble")
  king:steer()
  king:cancel()
  king.body = nil
  for _, goblin in ipairs(scene:find_all("goblin")) do
    combat.hurt(goblin, goblin.data.health)
  end
  for _, hero in ipairs(heroes.all()) do
    hero.data.safe_until = math.huge
  end
end

return boss
