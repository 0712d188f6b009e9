-- Asteroids: break up the rocks, and your rivals if they get in the way. The best score wins.

local bot = require "bot"
local field = require "field"
local hud = require "hud"
local rocks = require "rocks"
local rounds = require "rounds"
local ships = require "ships"
local weapons = require "weapons"

game.title = "Asteroids"
game.size = { field.WIDTH, field.HEIGHT }
game.max_players = #ships.COLORS
game.rewind = 0.3 -- How far behind a player may be, and still have the laser hit what they saw.
game.categories = { "ship", "rock", "missile", "debris", "fence" }
game.inputs = {
  fly = { stick = "left" },
  missile = { button = { "space", "pad_a" } },
  laser = { button = { "left_shift", "right_shift", "e", "pad_b" } },
}

---What this game keeps in `player.data`.
---@class Pilot
---@field seat integer From 1 to 6. It decides the colour, and where the ship starts.
---@field color string
---@field score integer Points in this round.
---@field wins integer Rounds won.
---@field ship Node It is not `alive` while the pilot waits for the next.
---@field card Node On the scoreboard.

function game.start()
  state.seats_taken = {}
  field.add()
  hud.add()
  match.music = { name = "orbit", volume = 0.5, fade = 2 }
  match:every(1, "count_second")
  rounds.prepare()
end

---@param player Player
function game.join(player)
  player.data.score, player.data.wins = 0, 0
  ships.take_seat(player)
  hud.add_player(player)
  ships.launch(player)
end

---@param player Player
function game.leave(player)
  ships.give_up_seat(player)
  hud.remove_player(player)
end

function game.update()
  for _, player in ipairs(match:players()) do
    local ship, input = player.data.ship, player.input
    if ship.alive then ships.show_thrust(ship, input.fly.y > 0.2) end
    if ship.alive and state.phase == "playing" then
      if input.missile then weapons.fire_missile(ship) end
      if input.laser then weapons.fire_laser(ship) end
    end
  end
end

game.bot = bot.fly

-- Timers and contacts call these by name.
game.prepare_round = rounds.prepare
game.begin_round = rounds.begin
game.count_second = rounds.count_second
game.relaunch = ships.relaunch
game.crash = ships.crash
game.missile_hit = weapons.missile_hit
game.missile_lost = weapons.missile_lost
game.harden = rocks.harden
