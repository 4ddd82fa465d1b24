using System;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;
using Tickscope;
using UnityEngine;

public enum Gait { Idle, Run }

/// <summary>Fields that a plain JSON writer gets wrong.</summary>
public class Hero : MonoBehaviour
{
    public float luck = float.NaN, reach = float.NegativeInfinity, speed = -1.5f;
    public string motto = "say \"hi\" \\ é\n\u0001";
    public Gait gait;
    public GameObject target;
    public Vector2Int cell = new Vector2Int { x = 2, y = -3 };
    public List<object> loop = new List<object>();
    [NonSerialized] public int hidden;
    [SerializeField] private int lives = 3;

    public void Hurt() => lives--;
}

/// <summary>Plays a 2D yard into run.jsonl, and then a 3D room into room.jsonl.</summary>
public static class Play
{
    public static void Main()
    {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NegativeSign = "−";
        CultureInfo.CurrentCulture = culture;

        var trace = new GameObject("Tickscope").Add(new TickscopeTrace());
#if ENABLE_INPUT_SYSTEM
        trace.actions = new UnityEngine.InputSystem.InputActionAsset();
#endif
        Send(trace, "Awake");
        PlayYard(trace);
        trace.Begin("no such folder/run.jsonl");
        TickscopeTrace.Event("unheard");
        Send(trace, "FixedUpdate");
        GameObject.All.Clear();
        trace.objects.Clear();
        // The room's file is left open, so what can be read of it has been flushed.
        PlayRoom(trace);
    }

    private static void PlayYard(TickscopeTrace trace)
    {
        Make("Floor", 0, -1, 0).Add(new BoxCollider2D { size = new Vector2(20, 2) });
        Make("Notch", 6, 0, 0).Add(new PolygonCollider2D { points = Points(0, 0, 3, 0, 3, 3, 2, 1) });
        Make("Tiles", -9, 0, 0).Add(new CompositeCollider2D { Points = Points(0, 0, 2, 0, 0, 2) });
        Make("Wire", -10, 0, 0).Add(new EdgeCollider2D { points = Points(0, 0, 0, 6) });
        var debris = Make("Debris", 0, 9, 0);
        debris.Add(new Rigidbody2D());
        debris.Add(new CircleCollider2D { radius = 1 });

        var coin = Make("Coin", 4, 4, 0);
        coin.transform.lossyScale = new Vector3(-2, 1, 1);
        coin.Add(new CircleCollider2D { radius = 0.25f, isTrigger = true });
        trace.objects.Add(coin);

        var player = Make("Hero", 0, 2, 0, "Player");
        player.transform.eulerAngles.z = 90;
        player.transform.lossyScale = new Vector3(2, 2, 1);
        player.Add(new CapsuleCollider2D { size = new Vector2(1, 2) });
        var shield = Make("Shield", 0, 5, 0);
        shield.transform.parent = player.transform;
        shield.Add(new BoxCollider2D { size = new Vector2(2, 1), offset = new Vector2(1, 0) });
        var body = player.Add(new Rigidbody2D());
#if UNITY_6000_0_OR_NEWER
        body.linearVelocity = new Vector2(2.5f, 0);
#else
        body.velocity = new Vector2(2.5f, 0);
#endif
        var hero = player.Add(new Hero { target = coin });
        hero.loop.Add(hero.loop);

        for (var tick = 0; tick < 20; tick++)
        {
            Input.IsHeld = tick == 10;
            if (tick == 10)
            {
                hero.Hurt();
                hero.gait = Gait.Run;
                TickscopeTrace.Event("hit", new { damage = 1.5f, by = coin });
                TickscopeTrace.Log("a \"door\" opens");
                TickscopeTrace.Random("loot", 0.25f);
            }
            coin.IsDestroyed = tick >= 15;
            if (tick == 19) player.transform.position.x = float.NaN;
            Send(trace, "FixedUpdate");
            coin.transform.position.y += 0.5f;
        }
    }

    private static void PlayRoom(TickscopeTrace trace)
    {
        trace.plane = TickscopeTrace.ViewPlane.XZ;
        trace.Begin("room.jsonl");
        Make("Floor", 0, -1, 0).Add(new BoxCollider { size = new Vector3(20, 2, 12) });
        var rock = new Mesh { bounds = new Bounds { size = new Vector3(2, 2, 2) } };
        Make("Rock", 5, 0, -3).Add(new MeshCollider { sharedMesh = rock });
        Make("Walker", 4, 1, 3, "Player").Add(new CharacterController { radius = 1, height = 4 });
        Make("Log", 0, 1, 0, "Player").Add(new CapsuleCollider { radius = 1, height = 6, direction = 2 });
        Make("Ball", -5, 3, 2, "Player").Add(new SphereCollider { radius = 1 });
        for (var tick = 0; tick < 3; tick++) Send(trace, "FixedUpdate");
    }

    private static GameObject Make(string name, float x, float y, float z, string tag = null)
    {
        var made = new GameObject(name) { tag = tag };
        made.transform.position = new Vector3(x, y, z);
        return made;
    }

    private static Vector2[] Points(params float[] parts)
    {
        var points = new Vector2[parts.Length / 2];
        for (var at = 0; at < points.Length; at++) points[at] = new Vector2(parts[2 * at], parts[2 * at + 1]);
        return points;
    }

    private static void Send(MonoBehaviour script, string message) =>
        script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, null);
}
