-- A ship is a body that its player's stick turns and pushes. It takes a few hits, and a moment
-- after the last its player gets another.

local debris = require "debris"
local field = require "field"
local hud = require "hud"

local HULL = { 22, 0, -15, 17, -15, -17 }
local SECONDS_TO_RELAUNCH = 2
local SAFE_AFTER_LAUNCH, SAFE_AFTER_HIT = 2.5, 0.6

-- The spin builds up and dies away under a torque, rather than following the stick at once.
local ENGINES = {
  kind = "thrust", input = "fly", acceleration = 380, speed = 340, drag = 0.45,
  turn_speed = 4.2, turn_acceleration = 22,
}

local ships = {
  COLORS = { "#3ee0ff", "#ff5d73", "#9bf05a", "#ffcf40", "#d78bff", "#ff9648" },
  ARMOR = 3,
}

---@param player Player
function ships.take_seat(player)
  local seat = 1
  while state.seats_taken[seat] do
    seat = seat + 1
  end
  state.seats_taken[seat] = true
  player.data.seat, player.data.color = seat, ships.COLORS[seat]
end

---@param player Player
function ships.give_up_seat(player)
  state.seats_taken[player.data.seat] = false
  player.data.ship:remove()
end

---@param ship Node
---@param seconds number
function ships.shield(ship, seconds)
  ship.data.safe_until = match.time + seconds
  ship:add { texture = "shield", blend = "add", z = 1 }:run(action.sequence {
    action.wait(seconds - 0.3), action.fade_out(0.3), action.remove(),
  })
end

---Gives a player a new ship near the middle, facing outwards, in place of any that they have.
---@param player Player
function ships.launch(player)
  local pilot = player.data
  if pilot.ship then pilot.ship:remove() end
  local heading = 2 * math.pi * (pilot.seat - 1) / #ships.COLORS
  local x, y = field.around(heading, 0.22)
  local ship = scene:add {
    name = "ship", texture = "ship", x = x, y = y, z = 5, rotation = heading,
    data = { player = player, armor = ships.ARMOR, missile_at = 0, laser_at = 0 },
    body = {
      polygon = HULL, friction = 0, restitution = 0.5,
      category = "ship", collides = { "ship", "rock", "fence" }, contacts = { rock = "crash" },
    },
  }
  ship:add { texture = "ship_paint", color = pilot.color, color_blend = 1 }
  ship:add { texture = "halo", color = pilot.color, color_blend = 1, visible_to = player }
  ship.data.engine = ship:add { x = -16, z = -1 }
  ships.shield(ship, SAFE_AFTER_LAUNCH)
  player:drive(ship, ENGINES)
  pilot.ship = ship
  hud.show_armor(player, 1)
end

---By now the player may have left, or have had a ship from a new round.
---@param player Player
function ships.relaunch(player)
  if player.alive and not player.data.ship.alive then ships.launch(player) end
end

---@param ship Node
---@param burning boolean
function ships.show_thrust(ship, burning)
  if burning == ship.data.burning then return end
  ship.data.burning = burning
  ship.data.engine.emitter = burning and "exhaust" or nil
end

---@param ship Node
local function explode(ship)
  local player = ship.data.player
  debris.scatter(ship, 7, player.data.color)
  ship:burst("fireball")
  ship:burst { file = "sparks", total = 50, speed = 320, color = player.data.color }
  ship:play("explosion")
  ship:remove()
  match:after(SECONDS_TO_RELAUNCH, "relaunch", player)
end

---@param ship Node
---@param damage integer
---@return boolean # Whether that destroyed it.
function ships.damage(ship, damage)
  local data = ship.data
  if match.time < data.safe_until then return false end
  data.armor = math.max(data.armor - damage, 0)
  hud.show_armor(data.player, data.armor / ships.ARMOR)
  data.player.camera:shake(data.armor == 0 and 12 or 5)
  if data.armor == 0 then
    explode(ship)
  else
    ship:play("clang")
    ships.shield(ship, SAFE_AFTER_HIT)
  end
  return data.armor == 0
end

---@param ship Node
---@param _ Node The rock.
---@param hit Hit
function ships.crash(ship, _, hit)
  scene:burst { file = "sparks", x = hit.x, y = hit.y }
  ships.damage(ship, 1)
end

return ships
