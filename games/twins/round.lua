-- A round lasts until the board is clear or the time is up. The highest score wins it.

local board = require "board"
local dealer = require "dealer"
local hints = require "hints"
local hud = require "hud"
local layouts = require "layouts"
local pond = require "pond"
local records = require "records"
local seats = require "seats"

local SECONDS = 120
local HURRY_SECONDS = 10
local IDLE_SECONDS_FOR_HINT = 15
local SECONDS_BEFORE_RESULTS = 2

local round = {}

function round.start()
  state.round = state.round + 1
  state.playing, state.seconds_left, state.idle_seconds = true, SECONDS, 0
  local layout = layouts[(state.round - 1) % #layouts + 1]
  pond.add()
  board.add((dealer.deal(layout.places)))
  hud.add("Round " .. state.round, layout.name, SECONDS)
  scene:play("shuffle")
  state.clock = match:every(1, "pass_second")
end

---Called for everyone as the round starts, and for each who joins during it.
---@param player Player
function round.enter(player)
  local racer = player.data
  racer.score, racer.streak, racer.streak_ends = 0, 0, 0
  racer.hints, racer.hint_marks = hints.PER_ROUND, {}
  racer.selected, racer.ring, racer.cursor, racer.plan = nil, nil, nil, nil
  hud.add_player(player)
end

function round.pass_second()
  state.seconds_left, state.idle_seconds = state.seconds_left - 1, state.idle_seconds + 1
  hud.show_time(state.seconds_left)
  if state.seconds_left == 0 then return round.finish("Time is up!") end

  if state.seconds_left <= HURRY_SECONDS then
    hud.hurry()
    scene:play("tick")
  end
  if state.idle_seconds == IDLE_SECONDS_FOR_HINT then
    for _, player in ipairs(match:players()) do hints.give(player) end
  end
end

---@param reason string
function round.finish(reason)
  state.playing = false
  state.clock:cancel()
  records.submit()
  hud.stop_clock()
  hud.announce(reason)
  match:after(SECONDS_BEFORE_RESULTS, "show_results")
end

function round.show_results()
  local ranking, winners = seats.ranking(), {}
  for _, player in ipairs(ranking) do
    if player.data.score > 0 and player.data.score == ranking[1].data.score then
      player.data.wins = player.data.wins + 1
      winners[#winners + 1] = player
    end
  end
  match:present({ transition = "cross_fade" }, "results", winners)
end

return round
