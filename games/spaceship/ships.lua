-- A ship is a body that its player drives. Its hull is a child node, which can lean and swell
-- while the name below it stays as it is.

local hud = require "hud"

local ACCELERATION = 2000 -- Quick to answer, yet a bump carries.
local LEAN = 0.22 -- Radians.

local SEATS = {
  { color = "#ff5a5f", x = 220, y = 400 },
  { color = "#3ec6ff", x = 220, y = 270 },
  { color = "#7be04a", x = 220, y = 530 },
  { color = "#ffd23f", x = 220, y = 140 },
  { color = "#ff8ae0", x = 100, y = 335 },
  { color = "#ff9430", x = 100, y = 465 },
  { color = "#a98bff", x = 100, y = 205 },
  { color = "#e8fff8", x = 100, y = 595 },
}

local CONFETTI = {
  texture = "spark", z = -2, birth_rate = 90, total = 200, lifetime = 1.2,
  angle_range = 2 * math.pi, speed = 420, speed_range = 300, damping = 2,
  acceleration = { 0, -160 }, scale_range = 0.8, scale_sequence = { { 0.5, 1 }, { 1, 0 } },
  color = "#ffd070", color_range = { 0, 0.7, 1 }, rotation_speed_range = 8,
}

local ships = { SPEED = 360 }

---@return integer
local function free_seat()
  local seat = 1
  while state.seats_taken[seat] do
    seat = seat + 1
  end
  return seat
end

---A white flame that cools to the player's colour, and is left behind as a trail.
---@param color string
---@return table
local function exhaust(color)
  return {
    texture = "puff", blend = "add", birth_rate = 170, lifetime = 0.3, lifetime_range = 0.1,
    angle = math.pi, angle_range = 0.1, speed = 500, speed_range = 30,
    scale = 0.8, scale_sequence = { { 0, 0.8 }, { 0.15, 1 }, { 1, 0.25 } },
    alpha_sequence = { { 0, 0.7 }, { 1, 0 } },
    color_sequence = { { 0, "#ffffff" }, { 0.2, color } },
  }
end

---@param player Player
function ships.add(player)
  local seat = free_seat()
  local color = SEATS[seat].color
  local ship = scene:add {
    name = "ship", x = SEATS[seat].x, y = SEATS[seat].y, z = 5, data = { player = player },
    body = {
      circle = 30, allows_rotation = false, friction = 0, restitution = 0.5,
      category = "ship", collides = { "ship", "wall" },
      contacts = { coin = "collect", ship = "bump" },
    },
  }
  local hull = ship:add { name = "hull", texture = "ship" }
  hull:add { texture = "ship_paint", color = color, color_blend = 1 }
  hull:add { name = "exhaust", x = -42, z = -1, emitter = exhaust(color) }
  ship:add { text = hud.short_name(player), font_size = 15, bold = true, y = -47, z = 1 }
  ship.data.hull, ship.data.lean = hull, 0

  player:drive(ship, {
    kind = "top_down", input = "move", speed = ships.SPEED, acceleration = ACCELERATION,
  })
  player.data.seat, player.data.color, player.data.ship = seat, color, ship
  state.seats_taken[seat] = true
end

---@param player Player
function ships.remove(player)
  player.data.ship:remove()
  state.seats_taken[player.data.seat] = false
end

---Tips the nose up or down. A tween is sent once, where a new angle on each tick would be sent
---again and again.
---@param ship Node
---@param climb number From -1 to 1.
function ships.lean(ship, climb)
  local lean = climb > 0.3 and LEAN or climb < -0.3 and -LEAN or 0
  if lean == ship.data.lean then return end
  ship.data.lean = lean
  ship.data.hull:run(action.rotate_to(lean, 0.25, { ease = "out" }))
end

---@param ship Node
function ships.swell(ship)
  ship.data.hull:cancel("swell")
  ship.data.hull:run(action.sequence {
    action.scale_to(1.4, 0.2),
    action.scale_to(1, 0.2),
  }, { key = "swell" })
end

---Both ships are told of a bump, so the one on the lower seat makes the sound.
---@param ship Node
---@param other Node
function ships.bump(ship, other)
  if ship.data.player.data.seat < other.data.player.data.seat then ship:play("bump") end
end

---@param ship Node
function ships.celebrate(ship)
  ship:add { emitter = CONFETTI }:run(action.sequence { action.wait(3), action.remove() })
end

return ships
