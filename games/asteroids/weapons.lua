-- Missiles take time to arrive, so they must be led. The laser strikes at once, and harder, but is
-- slow to charge.

local hud = require "hud"
local rocks = require "rocks"
local ships = require "ships"

local NOSE = 24 -- From the middle of a ship.
local MISSILE_RELOAD, MISSILE_DAMAGE = 0.3, 1
local LASER_RECHARGE, LASER_DAMAGE = 2, 2
local POINTS_FOR_A_SHIP = 100

local MISSILE_LIFE = action.sequence { action.wait(0.9), action.fade_out(0.1), action.remove() }
local BEAM_LIFE = action.sequence { action.fade_out(0.4, { ease = "in" }), action.remove() }

local weapons = { MISSILE_SPEED = 620, LASER_RANGE = 700 }

---@param target Node A rock or a ship.
---@param damage integer
---@param shooter Player
---@param hit Hit|RayHit
local function strike(target, damage, shooter, hit)
  scene:burst { file = "sparks", x = hit.x, y = hit.y, z = 6, color = shooter.data.color }
  local points
  if target.name == "rock" then
    points = rocks.damage(target, damage)
  else
    points = ships.damage(target, damage) and POINTS_FOR_A_SHIP or 0
  end
  -- A missile may outlast its shooter, or the round.
  if points == 0 or not shooter.alive or state.phase ~= "playing" then return end
  shooter.data.score = shooter.data.score + points
  hud.show_score(shooter)
  hud.float_points(points, hit.x, hit.y, shooter.data.color)
end

---@param ship Node
function weapons.fire_missile(ship)
  if match.time < ship.data.missile_at then return end
  ship.data.missile_at = match.time + MISSILE_RELOAD

  local player = ship.data.player
  local x, y = ship:convert(NOSE, 0, scene)
  local missile = scene:add {
    name = "missile", texture = "missile", x = x, y = y, z = 4, rotation = ship.rotation,
    anchor = { 0.85, 0.5 }, color = player.data.color, color_blend = 0.8, blend = "add",
    data = { shooter = player },
    body = {
      -- It goes further than its own size in a tick. Being precise, it skips over nothing.
      circle = 3, precise = true,
      vx = ship.body.vx + weapons.MISSILE_SPEED * math.cos(ship.rotation),
      vy = ship.body.vy + weapons.MISSILE_SPEED * math.sin(ship.rotation),
      category = "missile", collides = {},
      contacts = { rock = "missile_hit", ship = "missile_hit", fence = "missile_lost" },
    },
  }
  missile:run(MISSILE_LIFE)
  ship:play("missile", { volume = 0.35 })
end

---@param missile Node
---@param target Node
---@param hit Hit
function weapons.missile_hit(missile, target, hit)
  local shooter = missile.data.shooter
  if target.data.player == shooter then return end
  missile:remove()
  strike(target, MISSILE_DAMAGE, shooter, hit)
end

---@param missile Node
function weapons.missile_lost(missile) missile:remove() end

---@param ship Node
function weapons.fire_laser(ship)
  if match.time < ship.data.laser_at then return end
  ship.data.laser_at = match.time + LASER_RECHARGE

  local player = ship.data.player
  local x, y = ship:convert(NOSE, 0, scene)
  local far_x, far_y = ship:convert(NOSE + weapons.LASER_RANGE, 0, scene)
  -- With `seen_by`, the ray meets things where they were on this player's screen.
  local target, hit = scene:ray(ship.x, ship.y, far_x, far_y, {
    category = { "rock", "ship", "fence" }, ignore = ship, seen_by = player,
  })
  scene:add {
    name = "beam", texture = "beam", x = x, y = y, z = 4, rotation = ship.rotation,
    width = hit and math.max(hit.distance - NOSE, 1) or weapons.LASER_RANGE, height = 20,
    anchor = { 0, 0.5 }, color = player.data.color, color_blend = 0.7, blend = "add",
  }:run(BEAM_LIFE)
  ship:play("laser", { volume = 0.6 })
  hud.recharge_laser(player, LASER_RECHARGE)
  if target and target.name ~= "fence" then strike(target, LASER_DAMAGE, player, hit) end
end

return weapons
