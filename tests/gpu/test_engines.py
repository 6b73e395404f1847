"""Each engine on CUDA, where it is installed."""

import subprocess

from running import BRIEFLY, KIT, MS, Case, codes, value

ONCE = ("--launches", "1", "--runs", "30")


def devices(variant):
    return [placed["device"] for placed in variant["placement"]]


class PyTorch(Case):
    def test_a_target_is_waited_for_and_its_device_time_is_that_of_its_events(self):
        target = """\
            import torch

            def load(ctx):
                a = torch.randn(4096, 4096, device="cuda")
                start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))

                def call():
                    start.record()
                    product = a @ a
                    end.record()
                    return product[0]

                if ctx.param("events") == "1":
                    call.device_time = lambda: start.elapsed_time(end) / 1000
                return call
            """
        python = ("--python", self.python_with("torch"), "--measure", "device_time")
        traced, events = self.measure(
            self.write("t.py", target), "--sweep", "param.events=0,1", *python, *ONCE
        )["variants"]
        self.assertEqual(devices(traced), ["cuda"])
        self.assert_near(value(traced, "device_time"), value(events, "device_time"), 0.1)
        self.assert_near(value(traced, "median"), value(events, "device_time"), 0.1)

    def test_an_exported_model_matches_the_cpu_and_is_profiled_on_the_device(self):
        python = self.python_with("torch")
        export = (
            "import torch; n = torch.nn; m = n.Sequential(n.Linear(2048, 8192), n.ReLU()); "
            "torch.export.save(torch.export.export(m, (torch.randn(2048, 2048),)), 'm.pt2')"
        )
        subprocess.run([python, "-c", export], cwd=self.folder, check=True)
        flags = ("--runtime", python, "--launches", "1", "--runs", "10")
        _, cuda = self.measure(
            "m.pt2", "m.pt2 --device cuda", *flags, "--measure", "device_time,gpu_memory"
        )["variants"]
        self.assertEqual((cuda["output"]["verdict"], devices(cuda)), ("match", ["cuda"]))
        self.assertEqual((cuda["notes"]["copies"], value(cuda, "copy_time")), ("none", 0))
        [profiled] = self.measure("profile", "m.pt2", "--device", "cuda", *flags)["variants"]
        nodes_ns = profiled["profile"]["call_ns"] - profiled["profile"]["unaccounted_ns"]
        self.assert_near(nodes_ns, value(cuda, "device_time"), 0.15)


class CuPy(Case):
    def test_any_library_is_waited_for(self):
        target = """\
            import cupy

            def load(ctx):
                a = cupy.ones((4096, 4096), "f4")
                out = cupy.empty_like(a)

                def call():
                    cupy.matmul(a, a, out=out)

                return call
            """
        python = ("--python", self.python_with("cupy"), "--measure", "device_time")
        result = self.measure(self.write("t.py", target), *python, *ONCE)
        [variant] = result["variants"]
        self.assertGreater(value(variant, "median"), 0.5 * MS)
        self.assert_near(value(variant, "median"), value(variant, "device_time"), 0.15)
        self.assertNotIn("unfinished_on_device", codes(result))


class OnnxRuntime(Case):
    def compare(self, *variants):
        model = KIT / "layers.onnx"
        runtime = self.runtime("GPU_ONNXRUNTIME")
        result = self.measure(
            model,
            *(f"{model} --provider cuda --provider-option use_tf32=0 {v}" for v in variants),
            *runtime,
            *BRIEFLY,
            *self.inputs,
            *("--measure", "device_time"),
        )
        for variant in result["variants"][1:]:
            self.assertEqual(devices(variant), ["cuda"])
            # The CPU's tanh and the GPU's differ in their last bits. Outputs lie within -1 and 1.
            self.assertLess(variant["output"]["max_abs"], 1e-5)
            self.assertTrue(0 < value(variant, "device_time") < value(variant, "mean"))
        return result["variants"][1:]

    def test_copies_are_timed_unless_the_tensors_are_bound(self):
        self.inputs = ("--dim", "rows=2048")
        plain, bound = self.compare("--name plain", "--name bound --io-binding")
        self.assertEqual((plain["notes"]["copies"], bound["notes"]["copies"]), ("both", "none"))
        self.assertGreater(value(plain, "copy_time"), 0)
        self.assertEqual(value(bound, "copy_time"), 0)

    def test_a_cuda_graph_computes_each_request(self):
        self.inputs = ("--requests", KIT / "requests")
        plain, graph = self.compare(
            "--name plain", "--name graph --provider-option enable_cuda_graph=1"
        )
        self.assertEqual(graph["output"]["requests"], 4)
        self.assert_near(value(graph, "device_time"), value(plain, "device_time"), 0.3)


class Llama(Case):
    def test_an_offloaded_model_matches_the_cpu(self):
        model = KIT / "m.gguf"
        result = self.measure(
            *(f"{model} -ngl 0", f"{model} -ngl 99"),
            *self.runtime("GPU_LLAMA"),
            *("-p", "0", "-n", "16", "-t", "2", *BRIEFLY),
            *("--measure", "device_time,gpu_memory,energy_per_token"),
        )
        cpu, cuda = result["variants"]
        self.assertEqual(devices(cpu), ["cpu"])
        self.assertIn("cuda", devices(cuda)[0].lower())
        self.assertIn(cuda["output"]["verdict"], ("match", "close"))
        self.assertTrue(0 < value(cuda, "device_time") < value(cuda, "mean"))
        self.assert_near(16 * value(cuda, "energy_per_token"), value(cuda, "energy"), 0.001)
        self.assertNotIn("unfinished_on_device", codes(result))
