-- Adventure: up to four heroes destroy the goblins' caves, and then face their king.
-- This file leads a match from the title, through the levels, to the ending and round again.

local boss = require "boss"
local bot = require "bot"
local caves = require "caves"
local goblins = require "goblins"
local heroes = require "heroes"
local hud = require "hud"
local journey = require "journey"
local levels = require "levels"
local screens = require "screens"

local SECONDS_ON_TITLE = 12
local SECONDS_ON_ENDING = 8
local SECONDS_TO_SINK_IN = 3 -- Between the last blow and the ending.

game.title = "Adventure"
game.size = { 960, 540 }
game.max_players = 4
game.progress = true
game.categories = { "hero", "goblin", "wall", "cave", "missile", "heart", "switch", "exit" }
game.inputs = {
  move = { stick = "left" },
  attack = { button = { "space", "pad_a" } },
  swap = { button = { "q", "pad_y" } },
}

function game.start()
  state.round = 1
  state.seats_taken = {}
  match:present({ enter = "wait_on_title" }, "title_screen")
end

function game.title_screen() screens.title("Press Space to begin") end

function game.offer_level()
  if match.scene ~= "title_screen" then return end
  local level = journey.party_level()
  screens.set_hint("Press Space to " .. (level > 1 and "go on from level " .. level or "begin"))
end

-- The clock starts only once somebody is there to read the title.
function game.wait_on_title()
  game.offer_level()
  match:after(SECONDS_ON_TITLE, "begin_round")
end

function game.begin_round()
  for _, player in ipairs(match:players()) do
    player.data.score = 0
  end
  levels.present(journey.party_level(), "enter_level")
end

---@param number integer
function game.level(number)
  state.outcome = nil
  levels.build(number)
  goblins.start()
end

---Called by a cave's last blow.
function game.cave_destroyed()
  if #caves.standing() > 0 then return end
  if state.level.lair then
    boss.wake(state.level.lair.x, state.level.lair.y)
  else
    levels.open_exit()
  end
end

---Called when a hero reaches the open exit.
function game.level_done()
  if not state.outcome then levels.present(state.level.number + 1, "enter_level") end
end

---@param outcome "won"|"lost"
function game.end_round(outcome)
  if state.outcome then return end
  state.outcome = outcome
  if outcome == "won" then journey.complete() end
  match:after(SECONDS_TO_SINK_IN, "show_ending")
end

function game.show_ending() match:present({ transition = screens.FADE }, "ending_screen") end

function game.ending_screen()
  screens.ending(state.outcome == "won", heroes.scores())
  scene:play(state.outcome == "won" and "win" or "lose")
  match:after(SECONDS_ON_ENDING, "rematch")
end

function game.rematch()
  state.round = state.round + 1
  game.begin_round()
end

game.join = heroes.join

---@param player Player
function game.leave(player)
  heroes.leave(player)
  match:after(0, "offer_level") -- Once they are no longer of the party.
end

---@param player Player
function game.enter_level(player)
  heroes.add(player)
  if not state.outcome then journey.reach(player, state.level.number) end
end

---@param player Player
function game.bot(player)
  if match.scene == "level" then bot.play(player) end
end

function game.update()
  if match.scene == "level" then
    heroes.update()
    hud.update()
  elseif match.scene == "title_screen" then
    for _, player in ipairs(match:players()) do
      if player:pressed("attack") then game.begin_round() end
    end
  end
end
