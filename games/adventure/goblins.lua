-- Goblins come out of every cave that stands. They roam near it in packs until they see a hero.
-- The engine steers them on every tick; these rules only change their minds, a few times a second.

local caves = require "caves"
local combat = require "combat"
local figures = require "figures"
local hearts = require "hearts"
local heroes = require "heroes"
local scores = require "scores"

local HEALTH, DAMAGE = 45, 6
local ROAMING_SPEED, CHASING_SPEED = 70, 150
local SIGHT, REACH = 320, 44
local SECONDS_A_THOUGHT, SECONDS_A_SWING, SECONDS_A_BIRTH = 0.15, 0.9, 1.3
local HEART_CHANCE = 0.12

local APPEAR = action.scale_to(1, 0.3, { ease = "out_back" })
local SWING = action.sequence { action.wait(0.15), action.call("goblin_strikes") }
local VANISH = action.sequence { action.fade_out(0.6, { delay = 1.5 }), action.remove() }
local THINK = action.forever(action.sequence {
  action.call("goblin_thinks"),
  action.wait(SECONDS_A_THOUGHT),
})

local goblins = {}

---@return integer # How many goblins of one cave may be about at once.
function goblins.pack_size() return 2 + state.level.number + 2 * #heroes.all() end

---@param goblin Node
local function roam(goblin)
  local home = goblin.data.home
  goblin:steer {
    speed = ROAMING_SPEED, acceleration = 700,
    wander = 1, seek = { home.x, home.y, weight = 0.4 },
    align = { within = 200, weight = 0.5 }, cohere = { within = 400, weight = 1.2 },
    separate = { within = 50, weight = 2 },
  }
end

---@param goblin Node
---@param hero Node
local function chase(goblin, hero)
  goblin:steer {
    speed = CHASING_SPEED, acceleration = 900,
    arrive = { hero, stop = 0.7 * REACH },
    align = 0.2, separate = { within = 42, weight = 1.5 },
  }
end

---@param x number
---@param y number
---@param home Node What it stays near: its cave, or its king.
---@return Node
function goblins.add(x, y, home)
  local goblin = scene:add {
    name = "goblin", x = x, y = y, scale = 0.2,
    body = {
      circle = 14, category = "goblin", collides = { "wall", "cave", "goblin", "hero" },
      friction = 0, allows_rotation = false,
    },
    data = {
      health = HEALTH, on_hurt = "goblin_hurt", on_death = "goblin_died",
      home = home, is_light = true, ready_at = 0,
    },
  }
  home.data.pack = (home.data.pack or 0) + 1
  figures.dress(goblin, "goblin")
  roam(goblin)
  goblin:run(APPEAR)
  goblin:run(THINK)
  goblin:burst("spawn")
  goblin:play("spawn", { volume = 0.3 })
  return goblin
end

---Sets the caves of a new level going.
function goblins.start() match:every(SECONDS_A_BIRTH, "breed_goblins") end

function game.breed_goblins()
  for _, cave in ipairs(caves.standing()) do
    if (cave.data.pack or 0) < goblins.pack_size() then
      local x, y = caves.mouth(cave)
      goblins.add(x, y, cave)
    end
  end
end

---@param goblin Node
function game.goblin_thinks(goblin)
  local mind = goblin.data
  local hero, distance = combat.nearest(goblin, "hero", SIGHT)
  if hero ~= mind.prey then
    mind.prey = hero
    if hero then chase(goblin, hero) else roam(goblin) end
  end
  if hero and distance < REACH and match.time >= mind.ready_at then
    mind.ready_at = match.time + SECONDS_A_SWING
    figures.face(goblin, hero.x - goblin.x)
    figures.play(goblin, "attack")
    goblin:run(SWING)
  end
  figures.update(goblin)
end

---The end of a swing, which misses a hero who has stepped away.
---@param goblin Node
function game.goblin_strikes(goblin)
  local hero = combat.nearest(goblin, "hero", REACH)
  if hero then combat.hurt(hero, DAMAGE) end
end

---@param goblin Node
function game.goblin_hurt(goblin)
  goblin:burst("splat")
  goblin:play("hit", { volume = 0.6 })
end

---@param goblin Node
---@param player Player?
function game.goblin_died(goblin, player)
  local home = goblin.data.home
  home.data.pack = home.data.pack - 1
  scores.award(player, "goblin", goblin)
  if math.random() < HEART_CHANCE then hearts.drop(goblin.x, goblin.y) end
  goblin:play("goblin_die", { volume = 0.6 })
  goblin:steer()
  goblin:cancel()
  goblin.body = nil
  goblin:run(VANISH)
end

return goblins
