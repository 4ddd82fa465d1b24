# Variables that a plain JSON writer gets wrong.
extends RigidBody2D

var bounces := 0
var luck := NAN
var reach := -INF
var tiny := pow(10.0, -20) * 1.5
var huge := pow(10.0, 290) * 2.5
var aim := Vector2(0.1, INF)
var motto := 'say "hi" \\ é\n' + char(1)
var stock := {3: [Vector3(1, 2, 3)]}
var target: Node
var loop := []


func _init() -> void:
	loop.append(loop)
