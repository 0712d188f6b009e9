-- The rules of a round. `state.phase` goes from "countdown" through "race" to "results", and
-- `state.seconds` is what is left of the phase.

local course = require "course"
local effects = require "effects"
local hud = require "hud"

local COUNTDOWN_SECONDS, RACE_SECONDS, RESULTS_SECONDS = 3, 90, 6
local LAST_CALL_SECONDS = 25 -- For the others, once someone is home.
local POINTS_BY_PLACE = { 15, 10, 7, 5, 3, 2 }

local race = {}

function race.begin()
  state.phase, state.seconds, state.arrivals = "countdown", COUNTDOWN_SECONDS, 0
  hud.announce("Round " .. state.round, "Race to the flag! Arrows run, and Space jumps.", 2.6)
  match:every(1, "count_second")
end

local function start_running()
  state.phase, state.seconds = "race", RACE_SECONDS
  course.open_gate()
  scene:play("go")
  hud.announce("Go!", "", 0.6)
end

---@return Player[] ranking By points, and then by who was home first.
local function rank_players()
  local ranking = match:players()
  table.sort(ranking, function(a, b)
    if a.data.score ~= b.data.score then return a.data.score > b.data.score end
    return (a.data.place or math.huge) < (b.data.place or math.huge)
  end)
  return ranking
end

local function finish()
  state.phase, state.seconds = "results", RESULTS_SECONDS
  local ranking = rank_players()
  local winner = ranking[1] and ranking[1].data.score > 0 and ranking[1] or nil
  if winner then winner.data.wins = winner.data.wins + 1 end
  hud.show_results(ranking, winner)
end

---@return boolean
local function everyone_is_home()
  for _, player in ipairs(match:players()) do
    if not player.data.place then return false end
  end
  return state.arrivals > 0
end

function race.count_second()
  state.seconds = state.seconds - 1
  local time_is_up = state.seconds == 0
  if state.phase == "countdown" then
    if time_is_up then start_running() else scene:play("beep") end
  elseif state.phase == "race" then
    if time_is_up or everyone_is_home() then finish() end
  elseif time_is_up then
    game.next_round()
  end
  hud.show_clock()
end

---@param player Player
---@return boolean
local function is_racing(player) return state.phase == "race" and not player.data.place end

---@param player Player
---@param points integer
local function award(player, points)
  player.data.score = player.data.score + points
  hud.show_score(player)
end

---@param hopper Node
---@param carrot Node
function race.eat_carrot(hopper, carrot)
  local player = hopper.data.player
  if is_racing(player) and course.pick_carrot(carrot, player) then award(player, 1) end
end

---@param hopper Node
function race.reach_flag(hopper)
  local player = hopper.data.player
  if not is_racing(player) then return end
  state.arrivals = state.arrivals + 1
  state.seconds = math.min(state.seconds, LAST_CALL_SECONDS)
  player.data.place = state.arrivals
  -- People come and go, so there can be more arrivals than seats.
  local points = POINTS_BY_PLACE[math.min(state.arrivals, #POINTS_BY_PLACE)]
  award(player, points)
  effects.confetti(hopper)
  hud.announce(hud.short_name(player) .. " is home!", "+" .. points .. " points", 1.5)
end

return race
