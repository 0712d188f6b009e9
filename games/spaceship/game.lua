-- Spaceship: fly into the coins before the others do. The first to ten wins the round.

local bot = require "bot"
local coins = require "coins"
local hud = require "hud"
local records = require "records"
local ships = require "ships"
local sky = require "sky"

local COINS_TO_WIN = 10
local SECONDS_BETWEEN_ROUNDS = 4

game.title = "Spaceship"
game.size = { sky.WIDTH, sky.HEIGHT }
game.max_players = 8
game.categories = { "ship", "coin", "wall" }
game.high_scores = { fastest_win = "lowest" }
game.inputs = { move = { stick = "left" } }

---What this game keeps in `player.data`.
---@class Pilot
---@field seat integer From 1 to 8. It decides the colour, and where the ship starts.
---@field color string
---@field score integer Coins in this round.
---@field wins integer Rounds won.
---@field ship Node
---@field card Node On the scoreboard.
---@field marker Node? The arrow over a person's own ship.
---@field chasing Node? The coin that a bot is after.

function game.start()
  state.seats_taken = {}
  sky.add()
  match.music = { name = "drift", volume = 0.6, fade = 3 }
  match:every(1, "drop_coin")
  game.start_round()
end

function game.start_round()
  state.round = (state.round or 0) + 1
  state.round_over, state.round_began = false, match.time
  records.show()
  for _, player in ipairs(match:players()) do
    player.data.score = 0
    hud.show_score(player, COINS_TO_WIN)
  end
  hud.announce("Round " .. state.round, "First to " .. COINS_TO_WIN .. " coins", "#ffffff", 2)
end

---@param winner Player
local function finish_round(winner)
  state.round_over = true
  winner.data.wins = winner.data.wins + 1
  records.submit(winner, match.time - state.round_began)
  records.show()
  ships.celebrate(winner.data.ship)
  scene:play("win")
  hud.announce(hud.short_name(winner) .. " wins!", "Get ready for round " .. state.round + 1,
    winner.data.color, SECONDS_BETWEEN_ROUNDS)
  match:after(SECONDS_BETWEEN_ROUNDS, "start_round")
end

---@param player Player
function game.join(player)
  player.data.score, player.data.wins = 0, 0
  ships.add(player)
  hud.add_player(player)
end

---@param player Player
function game.leave(player)
  ships.remove(player)
  hud.remove_player(player)
end

function game.update()
  for _, player in ipairs(match:players()) do
    ships.lean(player.data.ship, player.input.move.y)
  end
end

function game.after_physics()
  for _, player in ipairs(match:players()) do
    hud.follow_ship(player)
  end
end

game.drop_coin = coins.drop
game.engine_scores = records.show
game.bot = bot.fly
game.bump = ships.bump

---Named by each ship's `contacts`.
---@param ship Node
---@param coin Node
function game.collect(ship, coin)
  if not coins.take(coin) then return end
  ships.swell(ship)
  -- A player's own coins ring out above everyone else's.
  local player = ship.data.player
  for _, listener in ipairs(match:players()) do
    coin:play("coin", { player = listener, volume = listener == player and 1 or 0.3 })
  end
  if state.round_over then return end

  player.data.score = player.data.score + 1
  if player.data.score == COINS_TO_WIN then finish_round(player) end
  hud.show_score(player, COINS_TO_WIN)
end
