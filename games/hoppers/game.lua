-- Hoppers: race across the meadow to the flag, and eat carrots on the way. The most points win.

local bot = require "bot"
local course = require "course"
local hoppers = require "hoppers"
local hud = require "hud"
local race = require "race"

game.title = "Hoppers"
game.size = { hud.WIDTH, hud.HEIGHT }
game.max_players = 6
game.categories = { "hopper", "ground", "crate", "water", "carrot", "checkpoint", "flag" }
game.inputs = { move = { stick = "left" }, jump = { button = { "space", "z", "pad_a" } } }

---What this game keeps in `player.data`.
---@class Racer
---@field seat integer From 1 to 6. It decides the colour, and the place on the starting line.
---@field color string
---@field wins integer Rounds won.
---@field score integer Points in this round.
---@field place integer? 1 for the first to reach the flag; nil until they do.
---@field hopper Node
---@field checkpoint { x: number, y: number } Where they come back after a fall.
---@field face Node On the track at the top of the screen.
---@field score_label Node
---@field plan Plan? A bot's.

function game.start()
  state.round = 0
  match.music = { name = "jig", volume = 0.5 }
  game.next_round()
end

function game.next_round()
  match:present({ enter = "enter", transition = state.round > 0 and "fade" or nil }, "round")
end

function game.round()
  state.round = state.round + 1
  course.build()
  hud.build()
  race.begin()
end

---@param player Player
function game.join(player)
  player.data.wins = 0
  hoppers.take_seat(player)
end

---Called for everyone as a round begins, and for those who join during it.
---@param player Player
function game.enter(player)
  player.data.score, player.data.place, player.data.plan = 0, nil, nil
  hoppers.add(player)
  hud.add_player(player)
end

---@param player Player
function game.leave(player)
  player.data.hopper:remove()
  player.data.face:remove()
end

function game.after_physics()
  for _, player in ipairs(match:players()) do
    hoppers.animate(player)
  end
end

game.bot = bot.play

-- Timers.
game.count_second = race.count_second
game.show_progress = hud.show_progress

-- Contacts.
game.eat_carrot = race.eat_carrot
game.reach_flag = race.reach_flag
game.reach_checkpoint = hoppers.reach_checkpoint
game.sink_hopper = hoppers.sink
game.sink_crate = course.sink_crate
