-- The game of the kept saves: a little of everything that a save holds. docs/saves.md says how they
-- are made. A change here must leave each of them loading.

game.categories = { "hero", "gem", "wall" }
game.inputs = { move = { stick = "left" }, wave = { button = "space" } }

local SWAY = action.forever(action.sequence {
  action.move_by(30, 0, 0.4, { ease = "in_out" }),
  action.group { action.move_by(-30, 0, 0.4), action.rotate_by(1, 0.3) },
  action.call("count", "sways"),
})

function game.start()
  state.counts = { sways = 0, drops = 0, gems = 0 }
  state.motto = "kept whole"
  scene.gravity = { 0, -300 }
  scene:add { parallax = { "sky", "" }, scroll = { -20, 0 } }
  scene:add { body = { loop = { 0, 0, 200, 0, 200, 200, 0, 200 }, category = "wall" } }
  state.lift = scene:add { x = 60, y = 30, body = { rect = { 40, 6 }, dynamic = false } }
  state.lift:run(SWAY, { key = "sway" })
  state.sign = scene:add { name = "sign", texture = "hero", emitter = { texture = "gem2" } }
  state.sign:run(action.animate({ "gem1", "gem2" }, 1, { restore = true }))
  state.sign:run(action.follow({ 10, 10, 50, 80 }, 5))
  state.sign:run(action.custom("watch", 9))
  state.fade = action.fade_to(0.5, 3)
  scene:add { parent = state.sign, text = "Zoë", font_size = 12 }:run(state.fade)
  state.lift.body.one_way = true
  local lamp = scene:add { x = 150, y = 170, body = { circle = 4 } }
  state.cord = scene:joint { kind = "limit", a = lamp, anchor_b = { 130, 170 } }
  scene:add { x = 196, y = 2, body = { rect = { 4, 4 }, collides = { "wall" } } } -- It will sleep.
  scene:add { x = 100, y = 100 }:steer { speed = 30, wander = 1 }
  match:juggler("slow").speed = 0.5
  match:every(0.3, "drop", { radius = 6 })
end

function game.join(player)
  local hero = scene:add {
    texture = "hero", x = 40 * player.id, y = 12,
    body = { polygon = { -8, -8, 8, -8, 0, 8 }, category = "hero", contacts = { gem = "collect" } },
  }
  player.data.hero = hero
  if player.id == 1 then
    player:drive(hero, { kind = "platformer", input = "move", jump = "wave" })
  else
    player:drive(hero, { kind = "top_down", input = "move", speed = 90 })
  end
  player.hud:add { text = player.name }
end

function game.count(_, what)
  state.counts[what] = state.counts[what] + 1
end

function game.watch(node, elapsed)
  node.data.elapsed = elapsed
end

function game.drop(options)
  game.count(nil, "drops")
  local gem = scene:add {
    texture = "gem1", x = math.random(10, 190), y = 60,
    body = { circle = options.radius, category = "gem" },
  }
  gem:run(action.sequence { action.wait(1), action.remove() }, { juggler = match:juggler("slow") })
end

function game.collect(_, gem)
  game.count(nil, "gems")
  gem:remove()
end

function game.update()
  if match.tick == 130 then
    print(state.motto, state.counts.drops, state.counts.sways, state.sign.texture, #match:players())
  end
end
