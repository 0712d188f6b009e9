-- Twins: everyone races to clear one board, by tapping pairs of equal creatures that a free path
-- joins. There are three scenes: the menu, a round, and the results, which lead to the next round.

local bot = require "bot"
local cursor = require "cursor"
local hints = require "hints"
local hud = require "hud"
local picking = require "picking"
local pond = require "pond"
local records = require "records"
local round = require "round"
local screens = require "screens"
local seats = require "seats"

game.title = "Twins"
game.size = { pond.WIDTH, pond.HEIGHT }
game.max_players = seats.COUNT
game.tick_rate = 30 -- Nothing here is steered, and clients smooth the actions themselves.
game.pointer = false
game.high_scores = { points = "highest" }
game.inputs = {
  move = { stick = "left" },
  pick = { button = { "space", "pad_a" } },
  hint = { button = { "h", "pad_y" } },
}

---What this game keeps in `player.data`.
---@class Racer
---@field seat integer It decides the colour and the mascot.
---@field color string
---@field mascot string
---@field wins integer Rounds won.
---@field score integer Points in this round.
---@field streak integer Pairs taken in quick succession.
---@field streak_ends number The time by which the next pair must be taken to keep the streak.
---@field hints integer How many are left in this round.
---@field hint_marks Node[]
---@field selected Node? The cell that waits for its twin.
---@field ring Node? The mark on that cell.
---@field card Node On the scoreboard.
---@field hint_button Node
---@field cursor Node? For those who play by keys or controller.
---@field plan Plan? What a bot does next.

function game.start()
  state.round, state.playing = 0, false
  match.music = { name = "lilypad", volume = 0.5, fade = 2 }
  match:present("menu")
end

---@param player Player
function game.join(player) seats.take(player) end

---@param player Player
function game.leave(player)
  if match.scene ~= "race" then return end
  picking.let_go(player)
  hints.clear(player)
  hud.remove_player(player)
end

function game.update()
  for _, player in ipairs(match:players()) do
    if state.playing then
      cursor.steer(player)
      if player:pressed("hint") then hints.ask(player) end
    elseif match.scene ~= "race" and player:pressed("pick") then
      game.play()
    end
  end
end

---Called by the button of the menu or the results, or when their countdown ends.
function game.play()
  local transition = { kind = "fade", duration = 0.8, color = "#06222e" }
  match:present({ enter = "enter_race", transition = transition }, "race")
end

---The board's `on_tap`. Taps on every layer of every cell bubble up to it. The corners of the
---cells' rectangles overlap, so it goes by where the tap fell, and not by its target.
---@param player Player
---@param x number
---@param y number
function game.tap_board(_, player, _, x, y)
  if not state.playing then return end
  picking.tap(player, x, y)
  if next(state.creatures) == nil then round.finish("All clear!") end
end

---@param player Player
function game.tap_hint(_, player)
  if state.playing then hints.ask(player) end
end

game.menu = screens.menu
game.results = screens.results
game.count_down = screens.count_down
game.race = round.start
game.enter_race = round.enter
game.pass_second = round.pass_second
game.show_results = round.show_results
game.engine_scores = records.show
game.bot = bot.play
