-- A round is three waves of rocks, against the clock. `state.phase` goes from "ready" to "playing"
-- to "over", and then the next round is made ready.

local hud = require "hud"
local rocks = require "rocks"
local ships = require "ships"

local ROCKS_IN_WAVE = { 3, 4, 6 }
local SECONDS_READY, SECONDS_TO_PLAY, SECONDS_OVER = 3, 90, 5
local SECONDS_TO_SPREAD_OUT = 3 -- Ships start close together, so they start shielded.

local rounds = {}

local function show_progress() hud.show_progress(state.wave, #ROCKS_IN_WAVE, state.seconds_left) end

function rounds.prepare()
  state.round = (state.round or 0) + 1
  state.phase, state.wave, state.seconds_left = "ready", 1, SECONDS_TO_PLAY
  for _, player in ipairs(match:players()) do
    player.data.score = 0
    hud.show_score(player)
    ships.launch(player)
  end
  show_progress()
  hud.announce(state.round == 1 and "ASTEROIDS" or "ROUND " .. state.round,
    "Break the rocks. The best score wins.", "#ffffff", SECONDS_READY)
  match:after(SECONDS_READY, "begin_round")
end

local function send_wave()
  rocks.add_wave(ROCKS_IN_WAVE[state.wave])
  scene:play("wave")
end

function rounds.begin()
  state.phase = "playing"
  for _, ship in ipairs(scene:find_all("ship")) do
    ships.shield(ship, SECONDS_TO_SPREAD_OUT)
  end
  send_wave()
end

---@return Player? # Nobody, if the best score is shared or is nothing.
local function leader()
  local found, best = nil, 0
  for _, player in ipairs(match:players()) do
    if player.data.score > best then
      found, best = player, player.data.score
    elseif player.data.score == best then
      found = nil
    end
  end
  return found
end

local function finish()
  state.phase = "over"
  rocks.clear()
  local winner, rematch = leader(), "Round " .. state.round + 1 .. " is about to begin."
  if winner then
    winner.data.wins = winner.data.wins + 1
    hud.show_score(winner)
    hud.announce(hud.short_name(winner) .. " wins!", winner.data.score .. " points. " .. rematch,
      winner.data.color, SECONDS_OVER)
    hud.celebrate(winner.data.color)
    scene:play("victory")
  else
    hud.announce("A draw", rematch, "#ffffff", SECONDS_OVER)
  end
  match:after(SECONDS_OVER, "prepare_round")
end

function rounds.count_second()
  if state.phase ~= "playing" then return end
  state.seconds_left = state.seconds_left - 1
  local cleared = not scene:find("rock")
  if state.seconds_left == 0 or (cleared and state.wave == #ROCKS_IN_WAVE) then
    finish()
  elseif cleared then
    state.wave = state.wave + 1
    send_wave()
  end
  show_progress()
end

return rounds
